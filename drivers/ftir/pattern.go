package ftir

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Pattern matches whole names, whatever their case. The zero value matches none.
type Pattern struct{ expression *regexp.Regexp }

var (
	placeholder  = regexp.MustCompile(`\{[^{}]*\}|[{}*]`)
	placeholders = map[string]string{"{sample}": `(?P<sample>.+?)`, "{declared}": `(?P<declared>.+?)`, "{n}": `\d+`, "*": `.*`}
)

// ParsePattern reads a text in which {sample} and {declared} stand for as few
// characters as will do, {n} for a number and * for anything.
func ParsePattern(text string) (Pattern, error) {
	if text == "" {
		return Pattern{}, nil
	}
	literals := placeholder.Split(text, -1)
	expression := "(?is)^" + regexp.QuoteMeta(literals[0])
	for i, found := range placeholder.FindAllString(text, -1) {
		part, known := placeholders[found]
		if !known {
			return Pattern{}, fmt.Errorf("the pattern %q has %s; it may have {sample}, {declared}, {n} and *", text, found)
		}
		if strings.HasPrefix(part, "(") && strings.Contains(expression, part) {
			return Pattern{}, fmt.Errorf("the pattern %q has %s twice", text, found)
		}
		expression += part + regexp.QuoteMeta(literals[i+1])
	}
	compiled, err := regexp.Compile(expression + "$")
	return Pattern{compiled}, err
}

func matchesAny(patterns []Pattern, name string) bool {
	return slices.ContainsFunc(patterns, func(p Pattern) bool { return p.expression != nil && p.expression.MatchString(name) })
}

// fields returns what a name says, which is nothing if it does not match.
func (p Pattern) fields(name string) (sample, declared string) {
	if p.expression == nil {
		return "", ""
	}
	match := p.expression.FindStringSubmatchIndex(name)
	field := func(template string) string {
		return strings.TrimSpace(string(p.expression.ExpandString(nil, template, name, match)))
	}
	return field("$sample"), field("$declared")
}
