package envelope

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// formatOneKeys holds the order in which format 1 summed the keys of each object, by the key that it stands under.
// Where two kinds of object share that, their keys are in one list. Nothing here may ever change.
var formatOneKeys = map[string]string{
	document: "format version checksum summary plan design pieces rows_dropped zero_weights missing markers ranges argument_ranges reading " +
		"linear net held_out history " + planKeys + " sample",
	"plan": "design " + planKeys,

	"summary": "formula rows rows_dropped rank coefficients sse rmse residual_sd r_squared adj_r_squared f f_p aic bic ridge lasso " +
		"solver cv test warnings response response_sd quantity intercept weights level parameters std_errors chosen " +
		"net checks verdict baselines reading",
	"coefficients":   "term estimate std_error t p low high",
	"solver":         "name converged epochs method stop gradient_check",
	"gradient_check": "analytic numeric error",
	"cv":             "rows rmse mae r_squared",
	"test":           "rows rmse mae r_squared",
	"importance":     "input rise",
	"checks":         "vif findings influential",
	"findings":       "name statistic p concern text",
	"influential":    "source line row fitted residual leverage studentised cook",
	"verdict":        "kind more_data_helps text learning_curve",
	"learning_curve": "rows train_rmse cv_rmse",

	"design":      "formula dot columns weights fold_case spellings na frames weight_exponent bases levels",
	"columns":     "name kind",
	"fold_column": "name kind",
	"frames":      "of centre exponent",
	"bases":       "of state",
	"levels":      "of levels",
	"ranges":      "of low high",

	"linear":     "stable_coefficients moments no_scale",
	"moments":    momentKeys,
	"rough_part": momentKeys,
	"crossings":  "cells sums",
	"net":        "features response inputs hidden activation averaged held_out_rmse line_rmse importance nets warps line",
	"features":   "column offset scale",
	"response":   "column offset scale",
	"nets":       "bias weights",
	"warps":      "input centre width offset scale",

	"history":    "candidates curves path epochs",
	"candidates": "name train_rmse cv_rmse test_rmse cv_std_error parameters formula ridge lasso hidden best simplest",
	"curves":     "input time x at values",
	"path":       "penalty values cv_rmse terms",
	"terms":      "term standardised",
	"epochs":     "epoch sse coefficients",

	"argument_ranges": "low high",
	"folds":           "name levels " + momentKeys,
	"sample":          "lot fold numbers levels",
}

const (
	momentKeys = "rows log_weights rough dense crossings rough_part"
	planKeys   = "ridge lasso auto_ridge auto_lasso no_scale folds fold_column time_ordered cross_validate seed " +
		"learned_from_all_rows level no_checks warnings"
	// spellingKeys stand under the name of a column, which may be any of the keys above.
	spellingKeys = "decimal thousands unit date packed"
)

func formatOneOrder(parent, a, b string) int {
	for _, list := range []string{formatOneKeys[parent], spellingKeys} {
		keys := strings.Fields(list)
		if i, j := slices.Index(keys, a), slices.Index(keys, b); i >= 0 && j >= 0 && parent != "spellings" {
			return i - j
		}
	}
	return strings.Compare(a, b)
}

// object is a JSON object whose members are carried over unread.
type object map[string]json.RawMessage

// migrateModel takes a model from format 1, which told its kind by the keys that
// it had, to format 2, which names it. Plans and shards differ only in their checksums.
func migrateModel(text []byte) ([]byte, error) {
	var file object
	var old struct {
		Summary struct {
			Ridge, Lasso float64
			Solver       struct{ Name string }
		}
		Linear object
	}
	if err := cmp.Or(json.Unmarshal(text, &file), json.Unmarshal(text, &old)); err != nil {
		return nil, err
	}
	kind, parameters := "net", file["net"]
	if old.Linear != nil {
		penalised := file["held_out"] != nil
		switch {
		case old.Summary.Solver.Name != "exact":
			kind = "descent"
		case penalised:
			kind = "penalised"
		default:
			kind = "least squares"
		}
		if penalised {
			old.Linear["penalty"] = fmt.Appendf(nil, `{"ridge":%v,"lasso":%v,"no_scale":%t}`,
				old.Summary.Ridge, old.Summary.Lasso, old.Linear["no_scale"] != nil)
		}
		delete(old.Linear, "no_scale")
		parameters, _ = json.Marshal(old.Linear) // its members are valid
	}
	delete(file, "linear")
	delete(file, "net")
	file["kind"], file["parameters"] = strconv.AppendQuote(nil, kind), parameters
	return json.Marshal(file)
}
