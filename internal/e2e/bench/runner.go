package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
)

const peerFolder = "../shared/bench/"

// runner runs one job's programs. After its first error it runs no more, and its figures mean nothing.
type runner struct {
	ctx     context.Context
	scratch string
	err     error
}

// fail keeps the first error.
func (r *runner) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *runner) output(program string, args ...string) string {
	if r.err != nil {
		return ""
	}
	var said bytes.Buffer
	cmd := exec.CommandContext(r.ctx, program, args...)
	cmd.Stderr = &said
	printed, err := cmd.Output()
	if err != nil {
		r.fail(fmt.Errorf("%s: %w\n%s%s", cmd, err, printed, &said))
	}
	return string(printed)
}

// figures are what a program measured, by name.
type figures struct {
	values map[string]float64
	runner *runner
}

func (f figures) get(name string) float64 {
	value, found := f.values[name]
	if !found {
		f.runner.fail(fmt.Errorf("there is no figure %q among %v; a benchmark that lacks a file or a program is skipped", name, f.values))
	}
	return value
}

// seconds gets a figure that is in nanoseconds.
func (f figures) seconds(name string) float64 { return f.get(name) / 1e9 }

// benchmark gives the best of so many runs, each of so many calls.
func (r *runner) benchmark(pkg, name string, runs, calls int) figures {
	count := fmt.Sprint("-count=", runs)
	length := fmt.Sprintf("-benchtime=%dx", calls)
	return figures{parseBenchmarks(r.output("go", "test", pkg, "-run=^$", "-bench=^Benchmark"+name+"$", count, length, "-timeout=0")), r}
}

var benchmarkLine = regexp.MustCompile(`(?m)^Benchmark(\S+?)(?:-\d+)?[ \t]+\d+[ \t]+(.+)$`)

// parseBenchmarks keeps the least value of each figure, under a name such as "Tray ns/op".
func parseBenchmarks(output string) map[string]float64 {
	values := map[string]float64{}
	for _, line := range benchmarkLine.FindAllStringSubmatch(output, -1) {
		for fields := strings.Fields(line[2]); len(fields) >= 2; fields = fields[2:] {
			name := line[1] + " " + fields[1]
			value, err := strconv.ParseFloat(fields[0], 64)
			if err != nil {
				continue
			}
			if least, seen := values[name]; !seen || value < least {
				values[name] = value
			}
		}
	}
	return values
}

// script runs one of the peers' Python scripts, and gives the figures that it prints for a job or task.
func (r *runner) script(name string, args ...string) figures {
	values, err := parseScript(r.output(peerFolder+"python", append([]string{"-B"}, args...)...), name)
	r.fail(err)
	return figures{values, r}
}

// peer gives the seconds that each peer takes for a job of speed_peers.py.
func (r *runner) peer(job string, flags ...string) figures {
	return r.script(job, append([]string{peerFolder + "speed_peers.py", job}, flags...)...)
}

// parseScript reads output of the form {"name": {"figure": 1.5}}.
func parseScript(output, name string) (map[string]float64, error) {
	var named map[string]map[string]float64
	if err := json.Unmarshal([]byte(output), &named); err != nil {
		return nil, fmt.Errorf("reading %q: %w", output, err)
	}
	return named[name], nil
}
