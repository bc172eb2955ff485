package trees

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// This file reads and writes LightGBM's text format, so that the tests can exchange models with LightGBM itself.

// The bits of LightGBM's decision_type.
const (
	categorical   = 1
	defaultLeft   = 2
	zeroAsMissing = 4
)

// writeLightGBM writes a boosted model in LightGBM 4's text format.
func (m *Model) writeLightGBM(w io.Writer) error {
	objective := string(Regression)
	switch m.kind {
	case softmax:
		objective = fmt.Sprintf("%s num_class:%d", Multiclass, m.outputs)
	case averaged:
		return errors.New("a forest cannot be written as a LightGBM model")
	}
	out := bufio.NewWriter(w) // keeps its first error for Flush
	list := func(key string, n int, item func(i int) any) {
		fmt.Fprint(out, key, "=")
		for i := range n {
			if i > 0 {
				fmt.Fprint(out, " ")
			}
			fmt.Fprint(out, item(i))
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "tree\nversion=v4\nnum_class=%d\nnum_tree_per_iteration=%[1]d\nlabel_index=0\n", m.outputs)
	fmt.Fprintf(out, "max_feature_idx=%d\nobjective=%s\n", m.columns-1, objective)
	list("feature_names", m.columns, func(i int) any { return "Column_" + strconv.Itoa(i) })
	list("feature_infos", m.columns, func(int) any { return "none" })
	for i, t := range m.trees {
		fmt.Fprintf(out, "\nTree=%d\nnum_leaves=%d\nnum_cat=0\n", i, len(t.leaves))
		n := len(t.splits)
		list("split_feature", n, func(i int) any { return t.splits[i].column })
		list("threshold", n, func(i int) any { return float64(t.splits[i].threshold) })
		list("decision_type", n, func(int) any { return defaultLeft })
		list("left_child", n, func(i int) any { return t.splits[i].children[0] })
		list("right_child", n, func(i int) any { return t.splits[i].children[1] })
		list("leaf_value", len(t.leaves), func(i int) any { return t.leaves[i] })
		fmt.Fprint(out, "is_linear=0\nshrinkage=1\n\n")
	}
	fmt.Fprint(out, "\nend of trees\n")
	return out.Flush()
}

// readLightGBM reads a model in LightGBM's text format, whose objective is regression or multiclass.
func readLightGBM(r io.Reader) (*Model, error) {
	sections, err := readSections(r)
	if err != nil {
		return nil, err
	}
	m, err := sections[0].header()
	if err != nil {
		return nil, err
	}
	for i, s := range sections[1:] {
		t, err := s.tree(m.columns)
		if err != nil {
			return nil, fmt.Errorf("tree %d: %w", i, err)
		}
		m.trees = append(m.trees, t)
	}
	return m, m.check()
}

// section is the key=value lines of the header or of a tree.
type section map[string]string

func readSections(r io.Reader) ([]section, error) {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, math.MaxInt32) // one line names every feature
	if !lines.Scan() || lines.Text() != "tree" {
		return nil, cmp.Or(lines.Err(), errors.New(`its first line is not "tree"; write it with LightGBM's save_model`))
	}
	sections := []section{{}}
	for lines.Scan() {
		switch key, value, _ := strings.Cut(lines.Text(), "="); key {
		case "end of trees":
			return sections, nil
		case "Tree":
			sections = append(sections, section{})
		default:
			sections[len(sections)-1][key] = value
		}
	}
	return nil, cmp.Or(lines.Err(), errors.New(`it is cut off: the line "end of trees" is missing`))
}

func (s section) header() (*Model, error) {
	if s["version"] != "v3" && s["version"] != "v4" {
		return nil, fmt.Errorf("its version is %q; save it with LightGBM 3 or 4", s["version"])
	}
	if _, ok := s["average_output"]; ok {
		return nil, errors.New("it is a random forest, and only boosted trees can be read")
	}
	classes, err1 := s.integers("num_class", 1, 1, mostClasses)
	last, err2 := s.integers("max_feature_idx", 1, 0, math.MaxInt32/2-1)
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	m := &Model{columns: last[0] + 1, outputs: classes[0]}
	switch s["objective"] {
	case string(Regression):
		m.kind = summed
	case fmt.Sprintf("%s num_class:%d", Multiclass, m.outputs):
		m.kind = softmax
	default:
		return nil, fmt.Errorf("its objective is %q, and only regression and multiclass can be read", s["objective"])
	}
	return m, nil
}

func (s section) tree(columns int) (tree, error) {
	if s["is_linear"] == "1" {
		return tree{}, errors.New("its leaves are linear; train it without linear_tree")
	}
	leaves, err := s.integers("num_leaves", 1, 1, math.MaxInt32)
	if err != nil {
		return tree{}, err
	}
	n := leaves[0] - 1
	values, err1 := s.numbers("leaf_value", n+1)
	thresholds, err2 := s.numbers("threshold", n)
	features, err3 := s.integers("split_feature", n, 0, columns-1)
	decisions, err4 := s.integers("decision_type", n, 0, math.MaxInt8)
	left, err5 := s.integers("left_child", n, -n-1, n-1)
	right, err6 := s.integers("right_child", n, -n-1, n-1)
	if err := cmp.Or(err1, err2, err3, err4, err5, err6); err != nil {
		return tree{}, err
	}
	t := tree{splits: make([]split, n), leaves: values}
	reached := make([]bool, 2*n+1) // by ref, from the last leaf's
	for i := range t.splits {
		if decisions[i]&(categorical|zeroAsMissing) != 0 {
			return tree{}, errors.New(
				"it has a split that is no plain threshold; train it without categorical_feature and zero_as_missing",
			)
		}
		for _, child := range []int{left[i], right[i]} {
			if reached[child+n+1] || child >= 0 && child <= i {
				return tree{}, errors.New("left_child and right_child do not make a tree")
			}
			reached[child+n+1] = true
		}
		t.splits[i] = split{int32(features[i]), floor32(thresholds[i]), [2]ref{ref(left[i]), ref(right[i])}}
	}
	return t, nil
}

// numbers parses a list of n numbers.
func (s section) numbers(key string, n int) ([]float64, error) {
	fields := strings.Fields(s[key])
	if len(fields) != n {
		return nil, fmt.Errorf("%s has %d values, not %d", key, len(fields), n)
	}
	numbers := make([]float64, n)
	for i, field := range fields {
		var err error
		if numbers[i], err = strconv.ParseFloat(field, 64); err != nil {
			return nil, fmt.Errorf("%s has %.40q, where a number belongs", key, field)
		}
	}
	return numbers, nil
}

func (s section) integers(key string, n, least, most int) ([]int, error) {
	numbers, err := s.numbers(key, n)
	integers := make([]int, len(numbers))
	for i, v := range numbers {
		if v != math.Trunc(v) || v < float64(least) || v > float64(most) {
			return nil, fmt.Errorf("%s has %v, where an integer from %d to %d belongs", key, v, least, most)
		}
		integers[i] = int(v)
	}
	return integers, err
}
