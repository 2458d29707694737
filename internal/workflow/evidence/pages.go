package evidence

import (
	"context"
	"crypto/ed25519"
	"errors"
	"io"
	"slices"
	"time"

	"spectrad/internal/modelstore"
	"spectrad/internal/record"
	"spectrad/internal/replay"
	"spectrad/internal/workflow/consignment"
	"spectrad/internal/workflow/lot"
	"spectrad/internal/workflow/printout"
	"spectrad/pipeline"
	"spectrad/store"
)

// WriteReport writes a consignment's printable page. That names the evidence file by its hash, and so is no part of the file.
func (s Source) WriteReport(ctx context.Context, w io.Writer, id, language string) error {
	c, err := consignment.Read(s.Store, id)
	if err != nil {
		return err
	}
	manifest := ofConsignment(c)
	seal, err := s.seal(ctx, manifest)
	if err != nil {
		return err
	}
	var models []string
	for _, result := range manifest.Results() {
		if result.Model != "" && !slices.Contains(models, result.Model) {
			models = append(models, result.Model)
		}
	}
	seal.Libraries = s.libraries(ctx, models, manifest.Results())
	return consignment.WriteReport(w, s.Store, c, seal, language)
}

// WriteCertificate writes a lot's printable page.
func (s Source) WriteCertificate(ctx context.Context, w io.Writer, book *lot.Book, name, language string) error {
	summary, err := book.Show(name)
	if err != nil {
		return err
	}
	simulated, err := s.Store.Note(store.Simulated.Key(summary.Instrument))
	if err != nil {
		return err
	}
	dossier := lot.Dossier{Summary: summary}
	noFile := errOpenLot
	if !summary.Open {
		dossier, noFile = book.Dossier(ctx, name)
	}
	certificate := lot.Certificate{Lot: summary, Printed: time.Now(), Simulated: simulated != nil}
	if noFile == nil {
		certificate.Lot = dossier.Summary
		certificate.Seal, err = s.seal(ctx, ofLot(dossier))
	} else {
		certificate.Seal, err = s.sealWithout(ctx, noFile)
	}
	if err != nil {
		return err
	}
	certificate.Seal.Libraries = s.libraries(ctx, summary.Models, dossier.Results)
	return certificate.Write(w, language)
}

var errOpenLot = errors.New("a lot has its evidence once it is closed")

// NoteSimulated keeps what a certificate must say of an instrument where a backup has it too.
func NoteSimulated(results *store.Store, instrument string, isSimulated bool) error {
	key := store.Simulated.Key(instrument)
	note, err := results.Note(key)
	if err != nil || isSimulated == (note != nil) {
		return err
	}
	notes := store.Notes{key: nil}
	if isSimulated {
		notes[key] = []byte("true")
	}
	_, err = results.Commit(store.Change{Notes: notes})
	return err
}

// seal lists the files that were sent of a record as it stands, and the one that would be made now.
func (s Source) seal(ctx context.Context, m Manifest) (seal printout.Seal, err error) {
	subject, err := m.digest()
	if err != nil {
		return seal, err
	}
	issues, err := s.issuesOf(subject)
	if err != nil {
		return seal, err
	}
	if !slices.ContainsFunc(issues, func(sent issue) bool { return sent.Build == s.Build && !sent.Incomplete }) {
		file, err := s.write(ctx, io.Discard, m, false)
		if err != nil && issues == nil {
			return s.sealWithout(ctx, err)
		}
		if err == nil {
			issues = append(issues, file.issue)
		}
	}
	for _, sent := range issues {
		seal.Files = append(seal.Files, sent.EvidenceFile)
	}
	return seal, ctx.Err()
}

// sealWithout says why there is no file, since a page is worth having without one.
func (s Source) sealWithout(ctx context.Context, why error) (printout.Seal, error) {
	if ctx.Err() != nil || errors.Is(why, store.ErrBusy) {
		return printout.Seal{}, why
	}
	seal := printout.Seal{Problem: why.Error()}
	if record.CauseOf(why).Code == record.Deleted {
		seal.Problem = "the station no longer has all that it would hold"
	}
	if key, err := StationKey(s.DataDir); err == nil {
		seal.Signer = Fingerprint(key.Public().(ed25519.PublicKey))
	}
	return seal, nil
}

// libraries gives the classes of each model that has any. One that the model store has dropped may still be in the recording.
func (s Source) libraries(ctx context.Context, models []string, results []record.Result) (libraries []printout.Library) {
	for _, id := range models {
		model, err := modelstore.Store{DataDir: s.DataDir}.Load(id)
		if err != nil {
			model, err = s.recordedModel(ctx, id, results)
		}
		switch {
		case err != nil:
			libraries = append(libraries, printout.Library{Model: id})
		case len(model.Classes) > 0:
			libraries = append(libraries, printout.Library{Model: id, Classes: slices.Sorted(slices.Values(model.Labels()))})
		}
	}
	return libraries
}

// recordedModel goes by the model's latest result, whose frames are the last to be deleted.
func (s Source) recordedModel(ctx context.Context, id string, results []record.Result) (*pipeline.Model, error) {
	recording, err := replay.Folder(s.DataDir, s.Store.JSON)
	if err != nil {
		return nil, err
	}
	for _, result := range slices.Backward(results) {
		if result.Model == id {
			return recording.ModelOf(ctx, result)
		}
	}
	return nil, record.Problemf(record.Deleted, "the station no longer has model %.12s", id)
}
