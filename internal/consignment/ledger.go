package consignment

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
	"unicode"

	"spectrad/internal/api"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/store"
)

// The limits on what people enter. Lengths are in bytes.
const (
	maxID     = 100
	maxName   = 256
	maxReason = 2000
	maxPieces = 1000
	// maxEntries leaves room for several corrections of every piece.
	maxEntries = 10 * maxPieces
)

// Ledger checks what people ask of consignments, and enters it. It is safe for concurrent use.
type Ledger struct {
	store *store.Store
	// amending keeps an entry from being checked against a history that another is changing.
	amending sync.Mutex
}

// NewLedger keeps consignments in a store.
func NewLedger(s *store.Store) *Ledger { return &Ledger{store: s} }

// Amend adds an entry, and returns the consignment as it then stands.
func (l *Ledger) Amend(a api.Amendment, now time.Time) (api.Consignment, error) {
	if err := tidy(&a); err != nil {
		return api.Consignment{}, err
	}
	l.amending.Lock()
	defer l.amending.Unlock()
	c, err := Read(l.store, a.Consignment)
	var lines []store.Line
	switch {
	case a.Kind == api.Opened && errors.Is(err, ErrNotFound):
		if err = nil; a.Declared == "" {
			err = api.BadRequest("a new consignment needs its declared species")
		}
		lines = append(lines, store.Line{Journal: listJournal, Text: []byte(a.Consignment)})
	case err != nil:
	case a.Kind == api.Opened:
		if a.Declared != "" && spectrum.Fold(a.Declared) != spectrum.Fold(c.Declared) {
			err = fmt.Errorf("the consignment %q exists already, declared as %q: go on with that, or correct its declaration", c.ID, c.Declared)
		}
		return c, err
	default:
		a.Consignment, err = c.ID, permit(&c, a)
	}
	if err != nil {
		return api.Consignment{}, err
	}
	text, err := json.Marshal(api.Entry{Amendment: a, Time: now.UTC().Truncate(time.Millisecond)})
	if err == nil {
		err = l.store.Append(append(lines, store.Line{Journal: journal(a.Consignment), Text: text})...)
	}
	if err != nil {
		return api.Consignment{}, err
	}
	return Read(l.store, a.Consignment)
}

// tidy trims an amendment's texts, and checks what can be told without its consignment.
func tidy(a *api.Amendment) error {
	for _, text := range []struct {
		what     string
		value    *string
		limit    int
		required bool
	}{
		{"the consignment's number", &a.Consignment, maxID, true},
		{"the name of whoever makes the entry", &a.By, maxName, true},
		{"the reason", &a.Reason, maxReason, a.Kind != api.Opened && a.Kind != api.Closed},
		{"the declared species", &a.Declared, maxName, a.Kind == api.Redeclared},
		{"the piece's name", &a.Sample, maxName, a.Kind == api.Renamed},
	} {
		switch *text.value = strings.TrimSpace(*text.value); {
		case text.required && *text.value == "":
			return api.BadRequest("%s is missing", text.what)
		case len(*text.value) > text.limit:
			return api.BadRequest("%s may have at most %d bytes", text.what, text.limit)
		}
	}
	if strings.ContainsFunc(a.Consignment, unicode.IsControl) {
		return api.BadRequest("the consignment's number %q holds a control character: check the barcode reader's settings", a.Consignment)
	}
	return nil
}

func permit(c *api.Consignment, a api.Amendment) error {
	piece := find(c, a)
	switch ofPiece := a.Kind == api.Renamed || a.Kind == api.Withdrawn; {
	case a.Seq == 0 && ofPiece:
		return api.BadRequest("say which piece is %s: give its result's number with --piece", a.Kind)
	case a.Seq != 0 && !ofPiece && a.Kind != api.Remarked:
		return api.BadRequest("only a whole consignment can be %s: leave out --piece", a.Kind)
	case a.Seq != 0 && piece == nil:
		return api.BadRequest("the consignment %q has no piece with the result number %d", c.ID, a.Seq)
	case len(c.Entries) >= maxEntries:
		return fmt.Errorf("the consignment %q has reached the limit of %d entries", c.ID, maxEntries)
	}
	switch a.Kind {
	case api.Closed:
		if c.Closed {
			return fmt.Errorf("the consignment %q is closed already", c.ID)
		}
	case api.Reopened:
		if !c.Closed {
			return fmt.Errorf("the consignment %q is open already", c.ID)
		}
	case api.Withdrawn:
		if piece.Withdrawn {
			return fmt.Errorf("the piece %q is withdrawn already", piece.Name)
		}
	case api.Redeclared, api.Renamed, api.Remarked:
	default:
		return api.BadRequest("the kind must be opened, closed, reopened, redeclared, renamed, withdrawn or remarked")
	}
	return nil
}

// Admit completes a scan that is to be filed in a consignment. It gets the
// consignment's declaration unless it has its own, and a name unless it has one.
func (l *Ledger) Admit(command *record.Command) error {
	c, err := Read(l.store, command.Consignment)
	switch {
	case err != nil:
		return err
	case c.Closed:
		return fmt.Errorf("the consignment %q is closed: reopen it, with a reason, to add a piece", c.ID)
	case len(c.Pieces) >= maxPieces:
		return fmt.Errorf("the consignment %q has reached the limit of %d pieces: open another", c.ID, maxPieces)
	case command.Operator == "":
		return api.BadRequest("a piece of a consignment needs the operator's name")
	}
	command.Consignment = c.ID
	if command.Sample == "" {
		command.Sample = c.Next
	}
	if command.Declared == "" {
		command.Declared = c.Declared
	}
	return nil
}
