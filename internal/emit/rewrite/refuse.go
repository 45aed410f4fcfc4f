package rewrite

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
)

// An inspector is a run-time system that reads its own code, or looks up where it is. A section or a symbol gives it away, or else a text in its constants.
type inspector struct {
	name, does string
	marks      []string
	text       string
}

var inspectors = []inspector{
	{"Go's runtime", "looks up return addresses", []string{".gopclntab", ".data.rel.ro.gopclntab", ".note.go.buildid", ".go.buildinfo"}, ""},
	{"V8", "checks and remaps its built-in code", []string{"v8_Default_embedded_blob_code_"}, "Embedded blob is %d bytes"},
	{"OCaml's runtime", "looks up return addresses", []string{"caml_frametable"}, ""},
	{"GHC's runtime", "keeps tables between its code", []string{"stg_upd_frame_info"}, "stg_ap_v_ret"},
	{"HotSpot", "compares the addresses of faults with those of its code", []string{"gHotSpotVMStructs"}, ""},
	{"Emacs", "stores the addresses of its functions in a dump", []string{"pdumper_load"}, "DUMPEDGNUEMACS"},
	{"Gforth", "copies its own code", []string{"gforth_engine"}, ""},
	{"code for split stacks", "returns past the instruction after a call", []string{"__morestack"}, "unable to allocate additional stack space"},
	{"a FIPS module", "hashes its own code", []string{"FIPS_text_start", "BORINGSSL_bcm_text_start", ".note.fdo.integrity"}, "OpenSSL FIPS Provider"},
	{"a tracer", "patches its functions' entries", []string{"xray_instr_map", "__patchable_function_entries", "__mcount_loc"}, ""},
}

// IsRewritten reports whether the file at a path is one that this package wrote.
func IsRewritten(path string) bool {
	file, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return file.Section(codeSection) != nil
}

func (p *Plan) refuse() error {
	if p.ELF.Section(codeSection) != nil || p.ELF.Section(".note.bolt_info") != nil {
		return errors.New("it has been rewritten already: start from the original")
	}
	if len(p.container.dynamic(elf.DT_TEXTREL)) > 0 || slices.ContainsFunc(p.container.dynamic(elf.DT_FLAGS), func(flags int) bool { return flags&int(elf.DF_TEXTREL) != 0 }) {
		return errors.New("it has text relocations, so the loader changes its code")
	}
	if slices.ContainsFunc(p.ELF.Sections, func(s *elf.Section) bool { return isCode(s) && s.Flags&elf.SHF_WRITE != 0 }) {
		return errors.New("its code is writable, so it may change as it runs")
	}
	tables := slices.DeleteFunc(slices.Clone(p.container.loaded), func(s *elf.Section) bool { return s.Name != ".eh_frame" })
	if len(tables) > 1 || len(tables) == 0 && slices.ContainsFunc(p.container.segments, isIndex) {
		return errors.New("its unwind tables are not in one section .eh_frame")
	}
	names := map[string]bool{}
	for _, s := range p.ELF.Sections {
		names[s.Name] = true
	}
	for _, s := range slices.Concat(p.container.symbols, p.container.exported) {
		names[s.Name] = names[s.Name] || s.Section != elf.SHN_UNDEF
	}
	constants := p.container.contents(p.ELF.Section(".rodata"))
	for _, i := range inspectors {
		if slices.ContainsFunc(i.marks, func(mark string) bool { return names[mark] }) || i.text != "" && bytes.Contains(constants, []byte(i.text)) {
			return fmt.Errorf("it holds %s, which %s, so its code must stay as it is", i.name, i.does)
		}
	}
	return nil
}
