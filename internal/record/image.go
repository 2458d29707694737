package record

// Sensor describes a camera's pictures.
type Sensor struct {
	Rows int `json:"rows"`
	Cols int `json:"cols"`
}
