// Package printout has what the workflows' printable pages share: their look, their languages and how they write figures.
package printout

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"time"

	"spectrad/internal/record"
)

//go:embed head.html
var head string

var languages = [...]string{"en", "zh"}

// Words has each phrase of a page in English and in Chinese.
type Words map[string][len(languages)]string

// Page is one in some language.
type Page struct {
	words  Words
	column int
}

// In begins a page. No language means English.
func (w Words) In(language string) (Page, error) {
	if language == "" {
		return Page{words: w}, nil
	}
	column := slices.Index(languages[:], language)
	if column < 0 {
		return Page{}, record.Problemf(record.Invalid, "the language must be en or zh")
	}
	return Page{words: w, column: column}, nil
}

// Say gives a phrase, or the key itself if it has none.
func (p Page) Say(key string, args ...any) string {
	for _, words := range []Words{p.words, sealWords} {
		if texts, ok := words[key]; ok {
			return fmt.Sprintf(texts[p.column], args...)
		}
	}
	return key
}

// Write fills in a template of HTML that needs no other file. That may use the templates "head", "sign" and "seal".
func (p Page) Write(w io.Writer, source string, funcs template.FuncMap, data any) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"language": func() string { return languages[p.column] },
		"say":      func(key any, args ...any) string { return p.Say(fmt.Sprint(key), args...) },
		"when":     func(t time.Time) string { return t.Local().Format("2006-01-02 15:04:05 -07:00") },
		"ordinal":  func(i int) int { return i + 1 },
	}).Funcs(funcs).Parse(head + source)
	if err != nil {
		return err
	}
	return page.Execute(w, data)
}
