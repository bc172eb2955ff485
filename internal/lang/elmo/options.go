package elmo

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
)

// options are the parts of the official file that bear on the result.
type options struct {
	LSTM struct {
		Cells          int     `json:"dim"`
		Projection     int     `json:"projection_dim"`
		Layers         int     `json:"n_layers"`
		CellClip       float32 `json:"cell_clip"`
		ProjectionClip float32 `json:"proj_clip"`
		Skip           bool    `json:"use_skip_connections"`
	} `json:"lstm"`
	CNN struct {
		Embedding struct {
			Width int `json:"dim"`
		} `json:"embedding"`
		Filters    [][2]int `json:"filters"` // {characters covered, count}
		Highways   int      `json:"n_highway"`
		Characters int      `json:"max_characters_per_token"`
		Activation string   `json:"activation"`
	} `json:"char_cnn"`
}

func readOptions(path string) (o options, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return o, err
	}
	if err := json.Unmarshal(data, &o); err != nil {
		return o, err
	}
	const mostCharacters = 1000
	switch {
	case min(o.LSTM.Cells, o.LSTM.Projection, o.LSTM.Layers, o.CNN.Embedding.Width, len(o.CNN.Filters)) < 1:
		return o, errors.New("lstm needs dim, projection_dim and n_layers, and char_cnn needs embedding and filters")
	case o.CNN.Activation != "relu" && o.CNN.Activation != "tanh":
		return o, fmt.Errorf("the activation is %q, and must be relu or tanh", o.CNN.Activation)
	case o.CNN.Characters < 3 || o.CNN.Characters > mostCharacters:
		return o, fmt.Errorf("max_characters_per_token is %d, and must be from 3 to %d",
			o.CNN.Characters, mostCharacters)
	}
	for _, f := range o.CNN.Filters {
		if f[0] < 1 || f[0] > o.CNN.Characters || f[1] < 1 {
			return o, fmt.Errorf("there cannot be %d filters over %d of a token's %d characters",
				f[1], f[0], o.CNN.Characters)
		}
	}
	return o, nil
}
