package train

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"spectrad/internal/fsutil"
)

//go:embed recipes/*.toml
var builtIn embed.FS

// DefaultRecipe is used when none is named.
const DefaultRecipe = "auto"

// Limits on a recipe, far above any real one.
const (
	maxTOML        = 256 << 10
	maxSteps       = 50
	maxBranchDepth = 2
)

// Recipe says how to make a model. docs/recipes.md describes its language.
type Recipe struct {
	Name  string
	About string
	// Text is the recipe's file.
	Text string

	sequence
	// folds is 0 if the recipe leaves their number to the data.
	folds int
	split *named[splitter]
}

// sequence is a series of steps that ends in a learner: a whole recipe's, or one branch's.
type sequence struct {
	steps  []step
	search *named[searcher]
}

// step is a method with its settings.
type step struct {
	name string
	*method
	fixed    params
	open     []choice
	branches []sequence
}

// named is an entry of a table such as [search]: what `use` names, with its settings.
type named[T any] struct {
	name string
	is   T
	params
}

// BuiltInRecipes lists the names of the recipes that spectrad carries.
func BuiltInRecipes() []string {
	paths, _ := fs.Glob(builtIn, "recipes/*.toml") // fails only on a bad pattern
	for i, path := range paths {
		paths[i] = strings.TrimSuffix(filepath.Base(path), ".toml")
	}
	slices.Sort(paths)
	return paths
}

// LoadRecipe returns the built-in recipe of that name, or else reads that file.
func LoadRecipe(source string) (*Recipe, error) {
	name, text, err := readRecipe(source)
	if err != nil {
		return nil, err
	}
	return ParseRecipe(name, text)
}

func readRecipe(source string) (name, text string, err error) {
	if content, err := builtIn.ReadFile("recipes/" + strings.ToLower(source) + ".toml"); err == nil {
		return strings.ToLower(source), string(content), nil
	}
	content, err := fsutil.ReadText(source, maxTOML)
	if errors.Is(err, fs.ErrNotExist) {
		return "", "", fmt.Errorf("%w, and no file has that name; `spectrad recipes` lists them", unknownName("recipe", source, BuiltInRecipes()))
	}
	return filepath.Base(source), string(content), err
}

func decodeTOML(text string, v any) error {
	err := toml.Unmarshal([]byte(text), v)
	if decoding, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decoding.Position()
		lines := strings.Split(text, "\n")
		// Quoted in ASCII, a curly quote or a no-break space from a word processor shows for what it is.
		return fmt.Errorf("line %d, %+.80q: %w", line, strings.TrimSpace(lines[min(line, len(lines))-1]), err)
	}
	return err
}

// lowered returns a decoded value with its keys and texts in lower case.
func lowered(raw any) (out any, err error) {
	switch raw := raw.(type) {
	case string:
		return strings.ToLower(raw), nil
	case []any:
		list := make([]any, len(raw))
		for i, item := range raw {
			list[i], err = lowered(item)
			if err != nil {
				return nil, err
			}
		}
		return list, nil
	case map[string]any:
		table := map[string]any{}
		for key, value := range raw {
			key = strings.ToLower(key)
			if _, twice := table[key]; twice {
				return nil, fmt.Errorf("the key %q is given twice", key)
			}
			if table[key], err = lowered(value); err != nil {
				return nil, err
			}
			if key == "about" {
				table[key] = value
			}
		}
		return table, nil
	}
	return raw, nil
}

// ParseRecipe reads the text of a recipe.
func ParseRecipe(name, text string) (*Recipe, error) {
	r := &Recipe{Name: name, Text: text}
	if err := r.parse(); err != nil {
		return nil, fmt.Errorf("recipe %s: %w", name, err)
	}
	return r, nil
}

func decodeRecipe(text string) (map[string]any, error) {
	var typed map[string]any
	if err := decodeTOML(text, &typed); err != nil {
		return nil, err
	}
	decoded, err := lowered(typed)
	if err != nil {
		return nil, err
	}
	table, _ := decoded.(map[string]any)
	return table, onlyKeys(table, "about", "folds", "split", "step", "search")
}

func (r *Recipe) parse() error {
	table, err := decodeRecipe(r.Text)
	if err != nil {
		return err
	}
	r.About, _ = table["about"].(string)
	if raw, ok := table["folds"]; ok {
		folds, err := param{kind: whole, low: 2, high: 1000}.number(raw)
		if err != nil {
			return fmt.Errorf("folds: %w", err)
		}
		r.folds = int(folds)
	}
	if r.split, err = parseNamed(table, "split", splitters(), func(s splitter) []param { return s.params }); err != nil {
		return err
	}
	r.sequence, err = parseSequence(table, 0)
	return err
}

func parseSequence(table map[string]any, depth int) (c sequence, err error) {
	if c.search, err = parseNamed(table, "search", searchers(), func(s searcher) []param { return s.params }); err != nil {
		return c, err
	}
	list, err := tables(table["step"], "step")
	if err != nil {
		return c, err
	}
	for i, entry := range list {
		s, err := parseStep(entry, depth)
		where := fmt.Sprintf("step %d", i+1)
		if s.name != "" {
			where += " (" + s.name + ")"
		}
		last := i == len(list)-1
		switch {
		case err != nil:
			return c, fmt.Errorf("%s: %w", where, err)
		case last && s.learns == 0:
			return c, fmt.Errorf("%s: the last step must be a learner, such as lda or ridge", where)
		case !last && s.learns != 0:
			return c, fmt.Errorf("%s: only the last step may be a learner", where)
		}
		c.steps = append(c.steps, s)
	}
	return c, nil
}

// tables reads an array of tables.
func tables(raw any, key string) ([]map[string]any, error) {
	list, _ := raw.([]any)
	var all []map[string]any
	for _, item := range list {
		if table, ok := item.(map[string]any); ok {
			all = append(all, table)
		}
	}
	if len(all) == 0 || len(all) != len(list) || len(all) > maxSteps {
		return nil, fmt.Errorf("there must be from 1 to %d tables headed [[%s]]", maxSteps, key)
	}
	return all, nil
}

// use looks up what a table's `use` names, and returns its other keys.
func use[T any](table map[string]any, known map[string]T) (name string, found T, rest map[string]any, err error) {
	name, ok := table["use"].(string)
	if !ok {
		return "", found, nil, errors.New(`it needs a line such as use = "…"`)
	}
	if found, ok = known[name]; !ok {
		return "", found, nil, unknownName("method", name, slices.Sorted(maps.Keys(known)))
	}
	rest = maps.Clone(table)
	delete(rest, "use")
	return name, found, rest, nil
}

func parseStep(table map[string]any, depth int) (s step, err error) {
	if s.name, s.method, table, err = use(table, methods()); err != nil {
		return s, err
	}
	if s.branched {
		if s.branches, err = parseBranches(table["branch"], depth+1); err != nil {
			return s, err
		}
		delete(table, "branch")
	}
	s.fixed, s.open, err = parseParams(table, s.params)
	return s, err
}

func parseBranches(raw any, depth int) ([]sequence, error) {
	if depth > maxBranchDepth {
		return nil, fmt.Errorf("branches may nest %d deep at most", maxBranchDepth)
	}
	list, err := tables(raw, "step.branch")
	if err != nil {
		return nil, err
	}
	branches := make([]sequence, len(list))
	for i, table := range list {
		if err := onlyKeys(table, "step", "search"); err != nil {
			return nil, fmt.Errorf("branch %d: %w", i+1, err)
		}
		branches[i], err = parseSequence(table, depth)
		if err != nil {
			return nil, fmt.Errorf("branch %d: %w", i+1, err)
		}
	}
	return branches, nil
}

// parseNamed returns nil if the table has no such key.
func parseNamed[T any](table map[string]any, key string, known map[string]T, specs func(T) []param) (*named[T], error) {
	raw, given := table[key]
	if !given {
		return nil, nil
	}
	entry, _ := raw.(map[string]any)
	name, found, rest, err := use(entry, known)
	if err != nil {
		return nil, fmt.Errorf("[%s]: %w", key, err)
	}
	fixed, open, err := parseParams(rest, specs(found))
	if err != nil {
		return nil, fmt.Errorf("[%s]: %w", key, err)
	}
	if open != nil {
		return nil, fmt.Errorf("[%s]: %s must be one value", key, open[0].name)
	}
	return &named[T]{name: name, is: found, params: fixed}, nil
}
