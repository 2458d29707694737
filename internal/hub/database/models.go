package database

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"spectrad/internal/connect/rollout"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/pipeline"
)

const (
	maxModels = 1000
	// maxName and maxReason are a station's limits, in bytes.
	maxName   = 256
	maxReason = 1000
	// minPrefix is the fewest digits of an id that stand for it, as at a station.
	minPrefix = 6
)

// Model is one that the hub keeps for a product, or for instruments without products.
type Model struct {
	ID      string `json:"id"`
	Product string `json:"product,omitempty"`
	pipeline.Title
	Bytes   int       `json:"bytes"`
	Added   time.Time `json:"added"`
	AddedBy string    `json:"added_by,omitempty"`
}

// AddModel keeps a model for a product, unless the hub has it so already.
func (db *DB) AddModel(ctx context.Context, model *pipeline.Model, product, by string) (kept Model, err error) {
	product = clean(strings.TrimSpace(product))
	if len(product) > maxName || len(by) > maxName {
		return Model{}, record.Problemf(record.Invalid, "a name may have at most %d bytes", maxName)
	}
	err = db.write(ctx, func(t *transaction) error {
		title := model.Title()
		err := t.exec(`INSERT INTO models (model, product_key, product, name, version, bytes, added, added_by)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING`,
			model.ID(), spectrum.Fold(product), product, clean(title.Name), clean(title.Version), len(model.Bytes()), timestamp(t.now), clean(by))
		if err != nil {
			return err
		}
		all, err := t.models()
		if err != nil {
			return err
		}
		if len(all) > maxModels {
			return record.Problemf(record.Invalid, "the hub keeps at most %d models: `spectrad hub model remove` makes room", maxModels)
		}
		kept = all[slices.IndexFunc(all, func(m Model) bool { return m.ID == model.ID() && m.isFor(product) })]
		offset := 0
		for data := range slices.Chunk(model.Bytes(), rollout.MaxPiece) {
			if err := t.addPiece(model.ID(), offset, data); err != nil {
				return err
			}
			offset += len(data)
		}
		return nil
	})
	return kept, err
}

func (m Model) isFor(product string) bool { return spectrum.Fold(m.Product) == spectrum.Fold(product) }

func (t *transaction) models() ([]Model, error) {
	models := []Model{}
	var m Model
	err := t.each(`SELECT model, product, name, version, bytes, added, added_by FROM models ORDER BY product_key, added, model`, nil,
		[]any{&m.ID, &m.Product, &m.Name, &m.Version, &m.Bytes, scannedTime{&m.Added}, &m.AddedBy}, func() { models = append(models, m) })
	return models, err
}

// Models lists those that the hub keeps, by product and then oldest first.
func (db *DB) Models(ctx context.Context) (models []Model, err error) {
	err = db.read(ctx, func(t *transaction) error {
		models, err = t.models()
		return err
	})
	return models, err
}

// FindModel gives the one that a reference stands for: the beginning of its id, "name@version" or its name. A product narrows the search.
func (db *DB) FindModel(ctx context.Context, reference, product string) (Model, error) {
	models, err := db.Models(ctx)
	if err != nil {
		return Model{}, err
	}
	models = slices.DeleteFunc(models, func(m Model) bool { return !m.isCalled(reference) || (product != "" && !m.isFor(product)) })
	switch len(models) {
	case 0:
		return Model{}, record.Problemf(record.NotFound, "%.80q is no file, and no model that the hub has for that product: "+
			"`spectrad hub model list` shows those", reference)
	case 1:
		return models[0], nil
	}
	var candidates []string
	for _, m := range models {
		candidates = append(candidates, strings.TrimSpace(fmt.Sprintf("%s %.12s %s", m.Title, m.ID, m.Product)))
	}
	return Model{}, record.Problemf(record.Invalid, "%q stands for several models: give the id, or --product, of one of %s",
		reference, strings.Join(candidates, ", "))
}

func (m Model) isCalled(reference string) bool {
	prefix := strings.ToLower(strings.TrimSpace(reference))
	if len(prefix) >= minPrefix && strings.HasPrefix(m.ID, prefix) {
		return true
	}
	return spectrum.SameName(reference, m.String()) || spectrum.SameName(reference, m.Name)
}

// RemoveModel deletes one that no order for a station in service waits with. The stations keep theirs.
func (db *DB) RemoveModel(ctx context.Context, model Model) error {
	return db.write(ctx, func(t *transaction) error {
		key := []any{model.ID, spectrum.Fold(model.Product)}
		err := t.exec(`UPDATE orders SET state = 'withdrawn' WHERE state = 'waiting' AND action <> 'back' AND model = $1 AND product_key = $2
			AND station IN (SELECT station FROM stations WHERE retired IS NOT NULL)`, key...)
		if err != nil {
			return err
		}
		var count int
		err = t.row(`SELECT count(*) FROM orders WHERE state = 'waiting' AND action <> 'back' AND model = $1 AND product_key = $2`, key, &count)
		if err != nil {
			return err
		}
		if count > 0 {
			return record.Problemf(record.Invalid, "orders wait with that model: `spectrad hub model back` withdraws them")
		}
		if err := t.exec(`DELETE FROM models WHERE model = $1 AND product_key = $2`, key...); err != nil {
			return err
		}
		return t.exec(`DELETE FROM pieces WHERE file = $1 AND NOT EXISTS (SELECT 1 FROM models WHERE model = $1)`, model.ID)
	})
}
