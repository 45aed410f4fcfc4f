/* A valgrind tool that tells the recorder which ranges of code a process runs.

   Without chasing and unrolling, each translation is one straight range of
   instructions with one or more exits. The tool numbers the exits from 1, and
   makes the translation store the number of the one that it leaves by. Where
   the target is computed, two more words hold it. A fault is one more such
   exit, whose target is the instruction that faulted.

   Each process writes messages to a pipe of its own; stream.go reads them.
   All numbers are little-endian. */

#include "pub_tool_basics.h"
#include "pub_tool_aspacemgr.h"
#include "pub_tool_clientstate.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_machine.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"
#include "pub_tool_replacemalloc.h"
#include "pub_tool_tooliface.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"
#include "pub_tool_xarray.h"

/* From the core: it moves a descriptor out of the program's reach, and closes it on exec. */
extern Int VG_(safe_fd)(Int fd);
/* From the core: the program's own file. */
extern Int VG_(cl_exec_fd);

/* The linker sends the core's call here. We need no debug information, reading
   it is slow, and older versions abort on DWARF 5. */
ULong __wrap_vgPlain_di_notify_mmap(Addr address, Bool allow_file_v, Int fd) { return 0; }

enum Message { PROCESS = 1, DEFINITIONS, EXITS, WHOLE, EXEC, KILLED };
enum Definition { MAPPING = 1, TRANSLATION };
enum { BUFFER_WORDS = 1 << 16, WORDS_PER_EXIT = 3 };

/* A slot has this bit while its translation runs. No other word of the buffer's end has it. */
#define UNFINISHED 0x80000000u

static const HChar *folder;
static const HChar *argv0; /* as the exec gave it, which valgrind replaces by the path */
static const HChar *next_argv0;
static Int pipe_fd = -1;

static UInt buffer[BUFFER_WORDS + WORDS_PER_EXIT];
static UInt *cursor = buffer;
static UInt next_exit = 1;

/* All are kept, since a forked child inherits the translations and must define them again. */
static XArray *definitions;
static Word definitions_sent;

static void send_bytes(const void *data, Word size) {
  while (size > 0 && pipe_fd >= 0) {
    Int written = VG_(write)(pipe_fd, data, size);
    if (written > 0) {
      data = (const UChar *)data + written;
      size -= written;
    } else if (written != -VKI_EINTR) {
      pipe_fd = -1; /* the recorder has gone, and the program carries on */
    }
  }
}

static void send(enum Message kind, const void *data, Word size) {
  UInt header[2] = {kind, size};
  send_bytes(header, sizeof header);
  send_bytes(data, size);
}

static void flush(void) {
  Word defined = VG_(sizeXA)(definitions);
  if (defined > definitions_sent) send(DEFINITIONS, VG_(indexXA)(definitions, definitions_sent), defined - definitions_sent);
  definitions_sent = defined;
  send(EXITS, buffer, (cursor - buffer) * sizeof *buffer);
  cursor = buffer;
}

static Int open_for_writing(const HChar *path, Int flags) {
  SysRes opened = VG_(open)(path, VKI_O_WRONLY | flags, 0);
  return sr_isError(opened) ? -1 : sr_Res(opened);
}

/* Makes this process's pipe, and names it on the recorder's own. */
static void connect(void) {
  HChar path[VKI_PATH_MAX], name[32];
  VG_(snprintf)(path, sizeof path, "%s/control", folder);
  Int control = open_for_writing(path, VKI_O_NONBLOCK);
  VG_(snprintf)(name, sizeof name, "%d\n", VG_(getpid)());
  VG_(snprintf)(path, sizeof path, "%s/%d", folder, VG_(getpid)());
  VG_(mknod)(path, VKI_S_IFIFO | 0600, 0); /* after an exec it is there already */
  if (control >= 0 && VG_(write)(control, name, VG_(strlen)(name)) > 0) pipe_fd = open_for_writing(path, 0);
  if (control >= 0) VG_(close)(control);
  VG_(unlink)(path);
  if (pipe_fd < 0) {
    VG_(umsg)("%s is not recorded: it cannot reach the recorder\n", VG_(args_the_exename));
    return;
  }
  pipe_fd = VG_(safe_fd)(pipe_fd);
  send(PROCESS, VG_(args_the_exename), VG_(strlen)(VG_(args_the_exename)));
}

static void after_fork_in_child(ThreadId thread) {
  if (pipe_fd >= 0) VG_(close)(pipe_fd);
  pipe_fd = -1;
  cursor = buffer;
  definitions_sent = 0;
  connect();
}

static void finish(Int exit_code) {
  flush();
  send(WHOLE, NULL, 0);
}

extern void __real_vgPlain_kill_self(Int signal);

/* The core ends a process so, after finish, if a signal has killed the program. */
void __wrap_vgPlain_kill_self(Int signal) {
  send(KILLED, &signal, sizeof signal);
  __real_vgPlain_kill_self(signal);
}

static void before_syscall(ThreadId thread, UInt number, UWord *args, UInt count) {
  /* Exits must be read before other code is defined at their addresses. */
  if (number == __NR_munmap || number == __NR_mremap) flush();
  if (number == __NR_execve || number == __NR_execveat) {
    const HChar **argv = (const HChar **)args[number == __NR_execve ? 1 : 2];
    next_argv0 = VG_(am_is_valid_for_client)((Addr)argv, sizeof *argv, VKI_PROT_READ) ? argv[0] : NULL;
  }
}

/* Returns the path that the program means. To the kernel, its own executable is valgrind. */
static const HChar *as_meant(const HChar *path) {
  static HChar own[VKI_PATH_MAX];
  HChar link[32];
  VG_(snprintf)(link, sizeof link, "/proc/%d/exe", VG_(getpid)());
  if (!VG_STREQ(path, link) && !VG_STREQ(path, "/proc/self/exe") && !VG_STREQ(path, "/proc/thread-self/exe")) return path;
  VG_(snprintf)(link, sizeof link, "/proc/self/fd/%d", VG_(cl_exec_fd));
  return VG_(readlink)(link, own, sizeof own - 1) > 0 ? own : path;
}

/* Mends valgrind's own command line for the next program: its options, the path and the arguments. */
static const HChar **before_exec(const HChar **argv) {
  XArray *mended = VG_(newXA)(VG_(malloc), "recorder.argv", VG_(free), sizeof *argv);
  for (; *argv != NULL && (VG_(sizeXA)(mended) == 0 || **argv == '-'); argv++) {
    if (!VG_STREQN(8, *argv, "--argv0=")) VG_(addToXA)(mended, argv);
  }
  if (next_argv0 != NULL) {
    HChar *option = VG_(malloc)("recorder.argv0", VG_(strlen)(next_argv0) + sizeof "--argv0=");
    VG_(sprintf)(option, "--argv0=%s", next_argv0);
    VG_(addToXA)(mended, &option);
  }
  if (*argv != NULL) {
    *argv = as_meant(*argv);
    flush();
    send(EXEC, *argv, VG_(strlen)(*argv));
  }
  do VG_(addToXA)(mended, argv); while (*argv++ != NULL);
  return VG_(indexXA)(mended, 0);
}

extern SysRes __real_vgPlain_do_syscall(UWord number, UWord a, UWord b, UWord c, UWord d, UWord e, UWord f, UWord g, UWord h);

/* The core makes an exec only once it is sure of it, and does not call finish. */
SysRes __wrap_vgPlain_do_syscall(UWord number, UWord a, UWord b, UWord c, UWord d, UWord e, UWord f, UWord g, UWord h) {
  if (number == __NR_execve) b = (UWord)before_exec((const HChar **)b);
  return __real_vgPlain_do_syscall(number, a, b, c, d, e, f, g, h);
}

/* The arguments stand before the environment. A script has its interpreter's first, which stay. */
static void restore_argv0(void) {
  HChar **argv = VG_(client_envp) - 2 - VG_(sizeXA)(VG_(args_for_client));
  if (argv0 == NULL || (UWord)argv[-1] != 1 + VG_(sizeXA)(VG_(args_for_client))) return;
  Word spare = VG_(strlen)(argv[0]) - VG_(strlen)(argv0);
  argv[0] = VG_(strcpy)(spare >= 0 ? argv[0] + spare : VG_(cli_malloc)(16, VG_(strlen)(argv0) + 1), argv0);
}

/* The core stops the program's code at once if it faults. */
static void after_running(ThreadId thread, ULong blocks) {
  if (cursor == buffer || !(cursor[-1] & UNFINISHED)) return;
  Addr faulted = VG_(get_IP)(thread);
  cursor[-1] &= ~UNFINISHED;
  VG_(memcpy)(cursor, &faulted, sizeof faulted);
  cursor += WORDS_PER_EXIT - 1;
}

static void after_syscall(ThreadId thread, UInt number, UWord *args, UInt count, SysRes result) {}

static void define(ULong number) { VG_(addBytesToXA)(definitions, &number, sizeof number); }

static void define_mapping(Addr address) {
  static NSegment last;
  const NSegment *segment = VG_(am_find_nsegment)(address);
  tl_assert(segment != NULL);
  if (segment->start == last.start && segment->end == last.end && segment->ino == last.ino && segment->offset == last.offset) return;
  last = *segment;
  const HChar *path = VG_(am_get_filename)(segment);
  if (path == NULL) path = "";
  define(MAPPING);
  define(segment->start);
  define(segment->end + 1);
  define(segment->offset);
  define(VG_(strlen)(path));
  VG_(addBytesToXA)(definitions, path, VG_(strlen)(path));
}

static ULong constant_target(const IRExpr *next) { return next->tag == Iex_Const ? next->Iex.Const.con->Ico.U64 : 0; }

/* Defines the instructions, and each exit by how many of them precede it and its target, or 0. The fault's has neither. */
static void define_translation(const IRSB *in, Int first) {
  Addr start = in->stmts[first]->Ist.IMark.addr;
  ULong instructions = 0, exits = 2, bytes = 0;
  for (Int i = first; i < in->stmts_used; i++) {
    instructions += in->stmts[i]->tag == Ist_IMark;
    exits += in->stmts[i]->tag == Ist_Exit;
  }
  define_mapping(start);
  define(TRANSLATION);
  define(start);
  define(instructions);
  for (Int i = first; i < in->stmts_used; i++) {
    if (in->stmts[i]->tag != Ist_IMark) continue;
    tl_assert(in->stmts[i]->Ist.IMark.addr == start + bytes);
    UChar size = in->stmts[i]->Ist.IMark.len;
    VG_(addBytesToXA)(definitions, &size, 1);
    bytes += size;
  }
  VG_(addBytesToXA)(definitions, (const void *)start, bytes);
  define(exits);
  define(0);
  define(0);
  instructions = 0;
  for (Int i = first; i < in->stmts_used; i++) {
    instructions += in->stmts[i]->tag == Ist_IMark;
    if (in->stmts[i]->tag != Ist_Exit) continue;
    define(instructions);
    define(in->stmts[i]->Ist.Exit.dst->Ico.U64);
  }
  define(instructions);
  define(constant_target(in->next));
}

static IRExpr *assign(IRSB *out, IRType type, IRExpr *value) {
  IRTemp temp = newIRTemp(out->tyenv, type);
  addStmtToIRSB(out, IRStmt_WrTmp(temp, value));
  return IRExpr_RdTmp(temp);
}

static IRExpr *word(const void *pointer) { return mkIRExpr_HWord((HWord)pointer); }

static IRExpr *load_cursor(IRSB *out) { return assign(out, Ity_I64, IRExpr_Load(Iend_LE, Ity_I64, word(&cursor))); }

static IRExpr *words_past(IRSB *out, IRExpr *slot, HWord words) {
  return assign(out, Ity_I64, IRExpr_Binop(Iop_Add64, slot, mkIRExpr_HWord(words * sizeof *buffer)));
}

static void store(IRSB *out, IRExpr *address, IRExpr *value) { addStmtToIRSB(out, IRStmt_Store(Iend_LE, address, value)); }

static void store_exit(IRSB *out, IRExpr *slot, UInt number) { store(out, slot, IRExpr_Const(IRConst_U32(number))); }

/* Returns the buffer's next word, which is this run of the translation's own. */
static IRExpr *claim_slot(IRSB *out) {
  IRDirty *call = unsafeIRDirty_0_N(0, "flush", VG_(fnptr_to_fnentry)(flush), mkIRExprVec_0());
  call->guard = assign(out, Ity_I1, IRExpr_Binop(Iop_CmpLE64U, word(buffer + BUFFER_WORDS), load_cursor(out)));
  call->mFx = Ifx_Modify;
  call->mAddr = word(&cursor);
  call->mSize = sizeof cursor;
  addStmtToIRSB(out, IRStmt_Dirty(call));
  IRExpr *slot = load_cursor(out);
  store(out, word(&cursor), words_past(out, slot, 1));
  return slot;
}

static IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout, const VexGuestExtents *extents,
                        const VexArchInfo *host, IRType guest_word, IRType host_word) {
  Int first = 0;
  while (first < in->stmts_used && in->stmts[first]->tag != Ist_IMark) first++;
  if (first == in->stmts_used) return in;
  define_translation(in, first);
  IRSB *out = deepCopyIRSBExceptStmts(in);
  IRExpr *slot = NULL;
  UInt fault = next_exit++;
  for (Int i = 0; i < in->stmts_used; i++) {
    if (i == first) slot = claim_slot(out); /* what comes before is valgrind's own */
    if (i == first || (i > first && in->stmts[i - 1]->tag == Ist_Exit)) store_exit(out, slot, fault | UNFINISHED);
    if (i > first && in->stmts[i]->tag == Ist_Exit) store_exit(out, slot, next_exit++);
    addStmtToIRSB(out, in->stmts[i]);
  }
  store_exit(out, slot, next_exit++);
  if (constant_target(in->next) == 0) {
    store(out, words_past(out, slot, 1), assign(out, Ity_I64, IRExpr_Binop(Iop_And64, in->next, mkIRExpr_HWord(~0ul >> 1))));
    store(out, word(&cursor), words_past(out, slot, WORDS_PER_EXIT));
  }
  return out;
}

static Bool take_option(const HChar *option) { return VG_STR_CLO(option, "--recorder", folder) || VG_STR_CLO(option, "--argv0", argv0); }

static void print_usage(void) { VG_(printf)("    --recorder=FOLDER  where the recorder listens\n"); }

static void start(void) {
  tl_assert(folder != NULL);
  VG_(clo_vex_control).guest_chase = False;
  VG_(clo_vex_control).iropt_unroll_thresh = 0;
  /* Translating a large program is half of the time, so ask for less of it, as cachegrind does. */
  VG_(clo_vex_control).iropt_level = 1;
  /* A program may resume after a fault, or read the registers in its handler. */
  VG_(clo_vex_control).iropt_register_updates_default = VG_(clo_px_file_backed) = VexRegUpdAllregsAtEachInsn;
  definitions = VG_(newXA)(VG_(malloc), "recorder.definitions", VG_(free), 1);
  VG_(atfork)(NULL, NULL, after_fork_in_child);
  restore_argv0();
  connect();
}

static void describe(void) {
  VG_(details_name)("tracesched");
  VG_(details_version)(NULL);
  VG_(details_description)("a recorder of executed code");
  VG_(details_copyright_author)("Linked with valgrind's core, which is under the GNU GPL.");
  VG_(details_bug_reports_to)("the tracesched project");
  VG_(details_avg_translation_sizeB)(300);
  VG_(basic_tool_funcs)(start, instrument, finish);
  VG_(needs_command_line_options)(take_option, print_usage, print_usage);
  VG_(needs_syscall_wrapper)(before_syscall, after_syscall);
  VG_(track_stop_client_code)(after_running);
}

VG_DETERMINE_INTERFACE_VERSION(describe)
