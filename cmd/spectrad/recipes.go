package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"spectrad/internal/train"
)

type recipesCommand struct {
	Name     string `arg:"" optional:"" help:"A built-in recipe to print, or a file to check."`
	jsonFlag `embed:""`
}

func (c *recipesCommand) Run(std streams) error {
	names := train.BuiltInRecipes()
	if c.Name != "" {
		names = []string{c.Name}
	}
	list := tabwriter.NewWriter(std.out, 0, 0, 2, ' ', 0)
	for _, name := range names {
		recipe, err := train.LoadRecipe(name)
		switch {
		case err != nil:
			return usageError{err}
		case c.JSON:
			err = printJSON(std.out, map[string]string{"name": recipe.Name, "about": recipe.About, "text": recipe.Text})
		case c.Name != "":
			_, err = io.WriteString(std.out, recipe.Text)
		default:
			_, err = fmt.Fprintf(list, "%s\t%s\n", recipe.Name, recipe.About)
		}
		if err != nil {
			return err
		}
	}
	return list.Flush()
}
