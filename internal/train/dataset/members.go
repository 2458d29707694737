package dataset

// Members lists the rows of each class, in the classes' order. A class may have none.
func (d *Set) Members() [][]int {
	members := make([][]int, d.Classes)
	for row, class := range d.Class {
		members[class] = append(members[class], row)
	}
	return members
}
