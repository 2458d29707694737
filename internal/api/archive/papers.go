package archive

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"spectrad/internal/api"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/workflow/evidence"
	"spectrad/internal/workflow/lot"
	"spectrad/store"
)

// Papers makes a folder's reports, certificates and evidence: through its station or, if none runs, by the code that the station uses.
type Papers struct {
	Archive
	// Build is this program's version. Station and Instruments are the configuration's, if there is one.
	Build, Station string
	Instruments    []string
}

// Report writes a consignment's printable page.
func (p Papers) Report(ctx context.Context, w io.Writer, query api.ReportQuery) error {
	_, err := p.write(w,
		func(client *api.Client) (io.ReadCloser, error) {
			return api.Routes.ConsignmentReport.Call(ctx, client, query)
		},
		func(source evidence.Source, w io.Writer) error {
			return source.WriteReport(ctx, w, query.ID, query.Language)
		},
	)
	return err
}

// Evidence writes a consignment's signed file, and reports whether a running station has sent it.
func (p Papers) Evidence(ctx context.Context, w io.Writer, query api.EvidenceQuery) (served bool, err error) {
	return p.write(w,
		func(client *api.Client) (io.ReadCloser, error) { return api.Routes.Evidence.Call(ctx, client, query) },
		func(source evidence.Source, w io.Writer) error {
			return source.WriteConsignment(ctx, w, query.ID, query.Incomplete)
		},
	)
}

// Certificate writes a lot's printable page.
func (p Papers) Certificate(ctx context.Context, w io.Writer, query api.CertificateQuery) error {
	served := func(client *api.Client) (io.ReadCloser, error) {
		return api.Routes.LotCertificate.Call(ctx, client, query)
	}
	_, err := p.write(w, served, func(source evidence.Source, w io.Writer) error {
		book, err := p.book(ctx, source.Store, query.LotQuery)
		if err != nil {
			return err
		}
		return source.WriteCertificate(ctx, w, book, query.Lot, query.Language)
	})
	return err
}

// LotEvidence writes a closed lot's signed file.
func (p Papers) LotEvidence(ctx context.Context, w io.Writer, query api.LotEvidenceQuery) error {
	served := func(client *api.Client) (io.ReadCloser, error) {
		return api.Routes.LotEvidence.Call(ctx, client, query)
	}
	_, err := p.write(w, served, func(source evidence.Source, w io.Writer) error {
		book, err := p.book(ctx, source.Store, query.LotQuery)
		if err != nil {
			return err
		}
		dossier, err := book.Dossier(ctx, query.Lot)
		if err != nil {
			return err
		}
		return source.WriteLot(ctx, w, dossier, query.Incomplete)
	})
	return err
}

// watchedWriter notes that writing has begun.
type watchedWriter struct {
	io.Writer
	begun bool
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	w.begun = true
	return w.Writer.Write(p)
}

func (p Papers) write(
	w io.Writer, fetch func(*api.Client) (io.ReadCloser, error), direct func(evidence.Source, io.Writer) error,
) (served bool, err error) {
	out := &watchedWriter{Writer: w}
	fromStation := func(client *api.Client) error {
		stream, err := fetch(client)
		if err != nil {
			return err
		}
		defer stream.Close()
		served = true
		_, err = io.Copy(out, stream)
		return err
	}
	fromStore := func() error {
		err := p.read(func(s *store.Store) error {
			return direct(evidence.Source{Station: p.Station, Build: p.Build, DataDir: p.Dir, Store: s}, out)
		})
		if out.begun && errors.Is(err, store.ErrBusy) {
			return errors.New("the station has started meanwhile: try again")
		}
		return err
	}
	err = p.either(fromStation, fromStore)
	return served, err
}

// book opens that of the instrument which the query names, or of the only one that can be meant.
func (p Papers) book(ctx context.Context, s *store.Store, query api.LotQuery) (*lot.Book, error) {
	origins, err := originsOf(ctx, s, query)
	if err != nil {
		return nil, err
	}
	origin := record.Origin{Station: p.Station, Store: s.ID(), Instrument: query.Instrument}
	for _, name := range p.Instruments {
		if strings.EqualFold(name, query.Instrument) || (query.Instrument == "" && len(p.Instruments) == 1) {
			origin.Instrument = name
		}
	}
	if len(origins) == 1 {
		origin = origins[0]
	}
	if origin.Instrument == "" {
		return nil, record.Problemf(record.Invalid,
			"%d instruments have results of a lot %q: name the one that is meant with --instrument", len(origins), query.Lot)
	}
	return lot.NewBook(s, origin, false), nil
}

// originsOf lists the instruments that have results of a lot.
func originsOf(ctx context.Context, s *store.Store, query api.LotQuery) (origins []record.Origin, err error) {
	seen := map[string]bool{}
	for text, err := range s.Search(ctx, record.Filter{Instrument: query.Instrument, Words: []string{query.Lot}}) {
		if err != nil {
			return nil, err
		}
		var result struct{ Station, Instrument, Lot string }
		if err := json.Unmarshal(text, &result); err != nil {
			return nil, err
		}
		if spectrum.SameName(result.Lot, query.Lot) && !seen[result.Instrument] {
			seen[result.Instrument] = true
			origins = append(origins, record.Origin{Station: result.Station, Store: s.ID(), Instrument: result.Instrument})
		}
	}
	return origins, nil
}
