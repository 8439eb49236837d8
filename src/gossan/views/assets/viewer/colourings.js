// Ways to colour intervals, blocks and points. Each has a `title` and `colourOf(row)`.

const rgb = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

class ClassColouring {
  hidden = new Set();
  sharesNote = "Shares are of length.";

  constructor(title, classes, intervals, noData) {
    Object.assign(this, { title, classes, intervals });
    this.colours = classes.map(({ colour }) => rgb(colour));
    this.noData = rgb(noData);
  }

  colourOf(row) {
    const rock = this.intervals.rock[row];
    return this.hidden.has(rock) ? null : (this.colours[rock] ?? this.noData);
  }

  /** Each class's share of the total length. */
  shares() {
    const { from, to, rock } = this.intervals;
    const lengths = this.classes.map(() => 0);
    let total = 0;
    rock.forEach((index, row) => {
      if (index >= 0) lengths[index] += to[row] - from[row];
      total += to[row] - from[row];
    });
    return lengths.map((length) => length / (total || 1));
  }
}

class ColumnClassColouring extends ClassColouring {
  constructor(column, noData, rowNoun) {
    super(column.name, column.classes, { rock: column.values }, noData);
    this.column = column;
    this.sharesNote = `Shares are of ${rowNoun === "block" ? "volume" : `the ${rowNoun}s`}.`;
  }

  shares() {
    return this.column.shares;
  }
}

/** The colouring of a column whose rows are each a "block" or a "point". */
function columnColouring(column, { noData, ramp }, rowNoun) {
  if (column.classes) return new ColumnClassColouring(column, noData, rowNoun);
  return new ValueColouring(column, null, ramp, rowNoun);
}

/** `intervals` is null for a column of blocks or points. */
class ValueColouring {
  constructor(variable, intervals, ramp, rowNoun = "sample") {
    Object.assign(this, { title: variable.name, variable, column: variable, intervals, ramp, rowNoun });
    this.note = intervals ? "Thin lines have no value." : "";
    const stops = ramp.map(rgb);
    this.shades = Array.from({ length: 256 }, (_, shade) => {
      const place = (shade / 255) * (stops.length - 1);
      const below = Math.min(Math.floor(place), stops.length - 2);
      const blend = (band, at) => Math.round(band + (stops[below + 1][at] - band) * (place - below));
      return stops[below].map(blend);
    });
  }

  colourOf(row) {
    const value = valueAt(this.variable, row);
    return Number.isNaN(value) ? null : this.shades[Math.round(255 * this.placeOf(value))];
  }

  /** From 0 to 1 along the colour bar. */
  placeOf(value) {
    const { low, high, log } = this.variable;
    if (low === high) return 0.5;
    const clamped = Math.min(Math.max(value, low), high);
    return log ? Math.log(clamped / low) / Math.log(high / low) : (clamped - low) / (high - low);
  }

  valueAt(place) {
    const { low, high, log } = this.variable;
    return log ? low * (high / low) ** place : low + place * (high - low);
  }
}
