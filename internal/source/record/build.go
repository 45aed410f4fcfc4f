package record

import (
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed tool/recorder.c
var toolSource string

const toolName = "tracesched"

// What depends on the architecture.
const (
	platform    = "amd64-linux"
	defines     = "-DVGA_amd64 -DVGO_linux -DVGP_amd64_linux -DVGPV_amd64_linux_vanilla"
	loadAddress = "0x58000000"
)

// An installation is valgrind's files.
type installation struct{ command, headers, libraries, tools string }

func findValgrind() (v installation, err error) {
	const advice = "install it, as with: apt-get install valgrind (elsewhere also valgrind-devel)"
	if v.command, err = exec.LookPath("valgrind"); err != nil {
		return v, errors.New("recording needs valgrind, which is not on PATH: " + advice)
	}
	real, _ := filepath.EvalSymlinks(v.command)
	prefix := filepath.Dir(filepath.Dir(real))
	folderOf := func(name string, patterns ...string) string {
		for _, pattern := range patterns {
			if found, _ := filepath.Glob(filepath.Join(prefix, pattern, "valgrind", name)); found != nil {
				return filepath.Dir(found[0])
			}
		}
		err = fmt.Errorf("recording needs valgrind's %s, which is not under %s: %s", name, prefix, advice)
		return ""
	}
	v.headers = folderOf("pub_tool_tooliface.h", "include")
	v.libraries = folderOf("libcoregrind-"+platform+".a", "lib*", "lib/*")
	v.tools = folderOf("vgpreload_core-"+platform+".so", "lib*", "lib/*")
	return v, err
}

// tool returns a folder with our tool beside valgrind's own files. It is built
// once for each valgrind, and kept in the user's cache, or else in scratch.
func (v installation) tool(ctx context.Context, scratch string) (string, error) {
	core, err := os.Stat(filepath.Join(v.libraries, "libcoregrind-"+platform+".a"))
	if err != nil {
		return "", err
	}
	key := sha256.Sum256(fmt.Append([]byte(toolSource), v, core.Size(), core.ModTime().Unix()))
	cache, err := os.UserCacheDir()
	cache = filepath.Join(cache, toolName)
	folder := filepath.Join(cache, fmt.Sprintf("valgrind-%x", key[:8]))
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	err = cmp.Or(err, os.MkdirAll(cache, 0o777))
	draft, draftErr := os.MkdirTemp(cache, "draft")
	if cmp.Or(err, draftErr) != nil {
		return scratch, v.build(ctx, scratch)
	}
	defer os.RemoveAll(draft)
	if err := v.build(ctx, draft); err != nil {
		return "", err
	}
	if err := os.Rename(draft, folder); err != nil && !errors.Is(err, os.ErrExist) { // another recording may have been quicker
		return "", err
	}
	return folder, nil
}

func (v installation) build(ctx context.Context, folder string) error {
	var compiler string
	for _, name := range []string{"gcc", "cc", "clang"} {
		if compiler, _ = exec.LookPath(name); compiler != "" {
			break
		}
	}
	if compiler == "" {
		return errors.New("the first recording builds a valgrind tool, and no C compiler is on PATH: install one, as with: apt-get install gcc")
	}
	args := strings.Fields(defines + ` -O2 -fno-stack-protector -fno-builtin -fno-strict-aliasing -fno-pie -no-pie -x c - -x none
		-static -nodefaultlibs -nostartfiles -u _start -Wl,--wrap=vgPlain_di_notify_mmap,--wrap=vgPlain_do_syscall,--wrap=vgPlain_kill_self
		-Wl,-Ttext-segment=` + loadAddress)
	args = append(args, "-I", v.headers, "-o", filepath.Join(folder, toolName+"-"+platform))
	for _, library := range []string{"coregrind", "vex", "gcc-sup"} { // older versions lack the last
		if path := filepath.Join(v.libraries, "lib"+library+"-"+platform+".a"); isFile(path) {
			args = append(args, path)
		}
	}
	command := exec.CommandContext(ctx, compiler, append(args, "-lgcc")...)
	command.Stdin = strings.NewReader(toolSource)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build the valgrind tool with %s: %w\n%s", compiler, err, output)
	}
	entries, err := os.ReadDir(v.tools)
	for _, entry := range entries {
		err = cmp.Or(err, os.Symlink(filepath.Join(v.tools, entry.Name()), filepath.Join(folder, entry.Name())))
	}
	return err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
