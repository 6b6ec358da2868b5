package chart

import "cmp"

const keyWidth, keyGap = 22.0, 14.0

// table is items in aligned columns, read row by row.
type table struct {
	places []point // where each starts, at the middle of its height
	size   point
}

// tabulate sets items of some widths in as few rows as fit the room.
func tabulate(widths []float64, room, rowHeight float64) (t table) {
	for rows := 1; rows <= len(widths); rows++ {
		columns := (len(widths)-1)/rows + 1
		starts := make([]float64, columns+1)
		for column := range columns {
			for i := column; i < len(widths); i += columns {
				starts[column+1] = max(starts[column+1], starts[column]+widths[i]+keyGap)
			}
		}
		t = table{size: point{starts[columns] - keyGap, rowHeight * float64(rows)}}
		for i := range widths {
			t.places = append(t.places, point{starts[i%columns], rowHeight * (float64(i/columns) + 0.5)})
		}
		if t.size.x <= room {
			break
		}
	}
	return t
}

// placeKeys centres the legend under a line, and returns where it ends. In a column, it takes brief names before a second row.
func (s *sheet) placeKeys(top float64) (bottom float64) {
	s.keys = s.legend()
	if s.keys == nil {
		return top + 2
	}
	t := s.keyTable()
	if s.inColumn() && t.size.y > leading {
		for i, key := range s.keys {
			s.keys[i].Legend = cmp.Or(key.Brief, key.Legend)
		}
		t = s.keyTable()
	}
	for _, at := range t.places {
		s.keyPlaces = append(s.keyPlaces, at.plus((s.width-t.size.x)/2, top+edge))
	}
	return top + edge + t.size.y
}

func (s *sheet) keyTable() table {
	room := s.width - 2*edge
	names := make([]string, len(s.keys))
	for i, key := range s.keys {
		names[i] = key.Legend
	}
	widths := make([]float64, len(s.keys))
	for i, name := range shortenAll(names, room-keyWidth, smallWidth) {
		s.keys[i].Legend = name
		widths[i] = keyWidth + smallWidth(name)
	}
	return tabulate(widths, room, leading)
}

func (s *sheet) drawKeys(c canvas) {
	for i, key := range s.keys {
		at := s.keyPlaces[i]
		drawKey(c, key, at)
		c.text(at.plus(keyWidth, 0), key.Legend, lettering{size: smallType})
	}
}

func drawKey(c canvas, key Mark, at point) {
	from, to := at, at.plus(keyWidth-6, 0)
	upright := []point{at.plus(10, -5), at.plus(10, 5)}
	switch {
	case key.Shape.Symbol():
		key.Size = 3.2
		key.Opacity = max(key.paint().opacity, 0.7)
		drawSymbols(c, &key, []point{from.towards(to, 0.6)})
	case key.Shape == Band:
		c.fill([][]point{box{from.x, at.y - 5, to.x, at.y + 5}.loop()}, key.paint())
	case key.Shape == Bars:
		drawLines(c, &key, [][]point{upright})
	case key.Shape == ErrorBars:
		drawLines(c, &key, [][]point{upright, capAt(upright[0]), capAt(upright[1])})
	default:
		drawLines(c, &key, [][]point{{from, to}})
	}
}
