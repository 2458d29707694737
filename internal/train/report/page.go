package report

import (
	"bufio"
	"embed"
	"html/template"
	"io"

	"spectrad/internal/formats/plot"
)

//go:embed page.html pca.html page.css
var files embed.FS

var pageTemplate = template.Must(template.New("page.html").Funcs(template.FuncMap{"shorten": shorten, "count": count}).ParseFS(files, "*"))

// page is what the template reads.
type page struct {
	*Report
	Found      []Section
	ClassRows  []classRow
	Confusions []confusion
	// Keys are the classes that charts tell apart.
	Keys                                      []key
	Spectra, Chosen, Trade                    *plot.Chart
	Scores, Novelty                           *plot.Chart
	Departures, Agreement, Searches, Profiles []*plot.Chart
	ChosenRuns                                string
	// Marks is how many of the rows a scatter plot shows.
	Marks int
}

// WriteHTML writes the report as one page that runs no script and fetches nothing.
func (r *Report) WriteHTML(w io.Writer) error { return Outputs{r}.WriteHTML(w) }

// WriteHTML writes the reports on one page, one below the other.
func (o Outputs) WriteHTML(w io.Writer) error {
	var pages []page
	for _, r := range o {
		pages = append(pages, r.page())
	}
	out := bufio.NewWriter(w)
	if err := pageTemplate.Execute(out, pages); err != nil {
		return err
	}
	return out.Flush()
}

func (r *Report) page() page {
	p := page{
		Report: r, Found: r.Findings(maxFindings), Marks: min(len(r.rows), maxMarks),
		Spectra: r.spectra(), Chosen: r.chosen(), Trade: r.tradeOff(),
		Departures: r.departures(), Agreement: r.agreement(), Searches: r.searches(), Profiles: r.profiles(),
	}
	if len(r.rows) > 0 {
		p.ClassRows = r.classRows()
		p.Confusions = r.confusions()
		p.Scores = r.scores()
		p.Novelty = r.novelty()
	}
	for class := range min(len(r.Classes), maxDrawn) {
		p.Keys = append(p.Keys, r.key(class))
	}
	var runs []string
	for _, run := range r.chosenRuns() {
		runs = append(runs, describeRun(run))
	}
	p.ChosenRuns = list(runs, maxDrawn)
	return p
}
