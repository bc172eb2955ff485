package table

import (
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/csv"
	"github.com/salient/salient/internal/format/jsonl"
	"github.com/salient/salient/internal/format/parquet"
	"github.com/salient/salient/internal/format/plain"
	"github.com/salient/salient/internal/format/xlsx"
)

var records = []format.Format{jsonl.Lines, jsonl.Array, csv.Tabs, csv.Commas, xlsx.Format, parquet.Format, plain.Format}
