// Command factmill reads text and returns facts for a knowledge base.
// This package holds flags and printing only, one file a command.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/factmill/factmill/internal/stream/parallel"
)

// session is what every command runs with.
type session struct {
	ctx     context.Context
	stdout  io.Writer
	stderr  io.Writer
	threads int // At least 1.
	quiet   bool
	workDir string // For temporary files: --work, or "" for the system's folder.
}

type globalFlags struct {
	Threads    int              `help:"Cores to use (default: all)." placeholder:"N"`
	Quiet      bool             `short:"q" help:"Print no progress and no summary."`
	CPUProfile string           `name:"cpu-profile" hidden:"" help:"Write a CPU profile to this file."`
	Version    kong.VersionFlag `help:"Print the version."`
}

type command struct {
	name, help string
	flags      any
}

var commands []command

// helpOrder lists the commands that most users want; the rest follow by file name.
var helpOrder = []string{"extract", "enrich", "train", "eval", "serve", "export", "kb"}

func addCommand(name, help string, flags any) {
	commands = append(commands, command{name, help, flags})
}

func main() {
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	var flags globalFlags
	parsed, err := kong.Must(&flags, parserOptions()...).Parse(args)
	if err == nil && flags.Threads < 0 {
		err = errors.New("--threads must be at least 1")
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "factmill: %v\nRun it with --help for the flags and an example.\n", err)
		return 2
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the process at once.
	s := &session{ctx: ctx, stdout: os.Stdout, stderr: os.Stderr, threads: parallel.Threads(flags.Threads), quiet: flags.Quiet}
	runtime.GOMAXPROCS(s.threads)
	switch err := profiled(flags.CPUProfile, func() error { return runCommand(parsed, s) }); {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "factmill: interrupted")
		return 130
	default:
		fmt.Fprintln(os.Stderr, "factmill:", err)
		return 1
	}
}

func runCommand(parsed *kong.Context, s *session) error {
	if err := protectInputs(parsed); err != nil {
		return err
	}
	if s.workDir = cmp.Or(valuesOf(parsed, "work")...); s.workDir != "" {
		if err := os.MkdirAll(s.workDir, 0o777); err != nil {
			return err
		}
	}
	return parsed.Run(s)
}

func parserOptions() []kong.Option {
	version := "unknown"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	options := []kong.Option{
		kong.Name("factmill"),
		kong.Description("factmill reads text and returns facts for a knowledge base, with evidence and a confidence.\n\nStart with: factmill extract FILE"),
		kong.Vars{"version": "factmill " + version},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
	}
	rank := func(c command) uint8 { return uint8(slices.Index(helpOrder, c.name)) } // Unlisted ones wrap round to last.
	slices.SortStableFunc(commands, func(a, b command) int { return int(rank(a)) - int(rank(b)) })
	for _, c := range commands {
		options = append(options, kong.DynamicCommand(c.name, c.help, "", c.flags))
	}
	return options
}

func profiled(path string, do func() error) error {
	if path == "" {
		return do()
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		err = do()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
}

// notef prints a line of the summary, or a remark, on standard error.
func (s *session) notef(format string, args ...any) {
	if !s.quiet {
		_, _ = fmt.Fprintf(s.stderr, format+"\n", args...) // There is nowhere left to report a failure.
	}
}

// warn reports input that was lost or is in doubt, which even --quiet must not hide.
func (s *session) warn(words ...any) { _, _ = fmt.Fprintln(s.stderr, words...) }
