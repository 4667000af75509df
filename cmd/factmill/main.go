// Command factmill reads text and returns facts for a knowledge base.
// This package holds flags and printing only.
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

	"github.com/factmill/factmill/internal/stream/output"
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

	onlyEnglish bool // The built-in parser is in use, so text in other languages is left out.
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

// helpGroups orders the help. A command that it does not name is listed before them.
var helpGroups = []struct {
	title string
	names []string
}{
	{"Find and use facts:", []string{"extract", "enrich", "merge", "serve", "export"}},
	{"Train and score:", []string{"train", "eval", "hide", "label", "model"}},
	{"Inspect the input:", []string{"kb", "text", "parse"}},
	{"Run on Spark:", []string{"map", "reduce", "sample"}},
	{"Research and other languages:", []string{"study", "parser", "clusters"}},
}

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
	switch err := runCommand(parsed, s, flags.CPUProfile); {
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

func runCommand(parsed *kong.Context, s *session, profile string) error {
	if err := protectFiles(parsed); err != nil {
		return err
	}
	s.workDir = cmp.Or(valuesOf(parsed, func(v *kong.Value) bool { return v.Name == "work" })...)
	if s.workDir != "" {
		if err := os.MkdirAll(s.workDir, 0o777); err != nil {
			return err
		}
	}
	if profile == "" {
		return parsed.Run(s)
	}
	return output.Write(profile, s.stdout, func(w io.Writer) error {
		if err := pprof.StartCPUProfile(w); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
		return parsed.Run(s)
	})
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
	group, rank := map[string]string{}, map[string]int{}
	for _, g := range helpGroups {
		for _, name := range g.names {
			group[name] = g.title
			rank[name] = len(group)
		}
	}
	slices.SortStableFunc(commands, func(a, b command) int { return rank[a.name] - rank[b.name] })
	for _, c := range commands {
		options = append(options, kong.DynamicCommand(c.name, c.help, group[c.name], c.flags))
	}
	return options
}

// notef prints a line of the summary, or a remark, on standard error.
func (s *session) notef(format string, args ...any) {
	if !s.quiet {
		_, _ = fmt.Fprintf(s.stderr, format+"\n", args...) // There is nowhere left to report a failure.
	}
}

// warn reports input that was lost or is in doubt, which even --quiet must not hide.
func (s *session) warn(words ...any) { _, _ = fmt.Fprintln(s.stderr, words...) }
