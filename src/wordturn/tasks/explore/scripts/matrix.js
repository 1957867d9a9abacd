// The vectors, and the scan over them.

export class Matrix {
  /** `packed` is base64 in which every two characters are one 12-bit value, offset by 2048. */
  constructor(packed, rows, dimensions) {
    const bytes = atob(packed);
    const values = new Int16Array((2 * bytes.length) / 3);
    for (let byte = 0, i = 0; byte < bytes.length; byte += 3, i += 2) {
      const middle = bytes.charCodeAt(byte + 1);
      values[i] = ((bytes.charCodeAt(byte) << 4) | (middle >> 4)) - 2048;
      values[i + 1] = (((middle & 15) << 8) | bytes.charCodeAt(byte + 2)) - 2048;
    }
    this.values = values;
    this.dimensions = dimensions;
    this.lengths = rowLengths(values, rows, dimensions);
    this.everyRow = [...this.lengths.keys()];
  }

  /** A row's unit vector. */
  vector(row) {
    const stored = this.values.subarray(row * this.dimensions, (row + 1) * this.dimensions);
    return Float64Array.from(stored, (value) => value / this.lengths[row]);
  }

  /** For each probe, its dot product with the unit vector of each of the rows. */
  dots(probes, rows = this.everyRow) {
    const found = [];
    for (let first = 0; first < probes.length; first += 4) {
      const four = [0, 1, 2, 3].map((i) => probes[first + i] ?? probes[first]);
      found.push(...scanFour(this.values, this.lengths, rows, ...four));
    }
    return found.slice(0, probes.length);
  }
}

/** The rows with the highest scores, best first. Of equal scores, the earlier row wins. */
export function topRows(scores, count) {
  const top = [];
  let threshold = -Infinity;
  for (let row = 0; row < scores.length; row++) {
    if (!(scores[row] > threshold)) continue;
    let place = top.length;
    while (place > 0 && scores[top[place - 1]] < scores[row]) place--;
    top.splice(place, 0, row);
    if (top.length > count) top.pop();
    if (top.length === count) threshold = scores[top[count - 1]];
  }
  return top;
}

function rowLengths(values, rows, dimensions) {
  const lengths = new Float64Array(rows);
  for (let row = 0, at = 0; row < lengths.length; row++) {
    let squares = 0;
    for (const end = at + dimensions; at < end; at++) squares += values[at] * values[at];
    lengths[row] = Math.sqrt(squares);
  }
  return lengths;
}

// Four independent sums share each read of the matrix, and cost little more than one.
function scanFour(values, lengths, rows, p, q, r, s) {
  const dots = [p, q, r, s].map(() => new Float64Array(rows.length));
  const dimensions = p.length;
  for (let place = 0; place < rows.length; place++) {
    const row = rows[place];
    const start = row * dimensions;
    let withP = 0,
      withQ = 0,
      withR = 0,
      withS = 0;
    for (let i = 0; i < dimensions; i++) {
      const value = values[start + i];
      withP += value * p[i];
      withQ += value * q[i];
      withR += value * r[i];
      withS += value * s[i];
    }
    dots[0][place] = withP / lengths[row];
    dots[1][place] = withQ / lengths[row];
    dots[2][place] = withR / lengths[row];
    dots[3][place] = withS / lengths[row];
  }
  return dots;
}
