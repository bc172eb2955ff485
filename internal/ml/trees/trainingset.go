package trees

import "slices"

// maxForestBins lets a forest keep each bin in a byte.
const maxForestBins = 256

// smallNode is the most rows whose bins stay in a core's own cache while their subtree grows.
const smallNode = 256

// trainingSet is a forest's copy of the bins. Its rows are numbered class by class, so the rows of a class stand
// together in every node. It holds the bins in both orders, because reading them takes more time than the arithmetic.
type trainingSet struct {
	rows, columns int
	classEnds     []int32 // for each class, the row after its last
	byColumn      []uint8 // (columns, rows), for large nodes
	byRow         []uint8 // (rows, columns), for small nodes
}

func newTrainingSet(d *Data, labels []int, classes int) *trainingSet {
	s := &trainingSet{rows: d.Rows(), columns: d.Columns(), classEnds: make([]int32, classes)}
	for _, class := range labels {
		s.classEnds[class]++
	}
	next := make([]int32, classes) // each class's first free row
	for class := 1; class < classes; class++ {
		next[class] = s.classEnds[class-1]
		s.classEnds[class] += next[class]
	}

	rows, classOf := d.ascending(), spread(d, labels)
	places := make([]int32, s.rows)
	for i, row := range rows {
		places[i] = next[classOf[row]]
		next[classOf[row]]++
	}

	s.byColumn = make([]uint8, s.columns*s.rows)
	s.byRow = make([]uint8, s.rows*s.columns)
	bins := make([]uint16, s.rows)
	for c, column := range d.columns {
		column.read(bins, rows)
		for i, place := range places {
			s.byColumn[c*s.rows+int(place)] = uint8(bins[i])
			s.byRow[int(place)*s.columns+c] = uint8(bins[i])
		}
	}
	return s
}

// read fills dst, which is (columns, rows), with the bins of some rows in some columns.
func (s *trainingSet) read(dst []uint8, columns, rows []int32) {
	if len(rows) <= smallNode {
		for r, row := range rows {
			bins := s.byRow[int(row)*s.columns:][:s.columns]
			for c, column := range columns {
				dst[c*len(rows)+r] = bins[column]
			}
		}
		return
	}
	for c, column := range columns {
		bins, into := s.byColumn[int(column)*s.rows:][:s.rows], dst[c*len(rows):][:len(rows)]
		for r, row := range rows {
			into[r] = bins[row]
		}
	}
}

// classEndsIn finds where each class ends among some ascending rows.
func (s *trainingSet) classEndsIn(dst []int, rows []int32) {
	for class, end := range s.classEnds {
		dst[class], _ = slices.BinarySearch(rows, end)
	}
}
