import { NO_SPAN, type Span, type SpanStore } from './spans.ts';

/**
 * The runs of rows in a column that show nothing yet. Surfaces come nearest first and take what is left,
 * so each pixel belongs to exactly one span, and there is no depth buffer.
 */
export class Gaps {
  /** Top to bottom. Each knows the span just above it, which keeps the column's spans in order. */
  private readonly from: Int32Array;
  private readonly to: Int32Array;
  private readonly above: Int32Array;
  private count = 0;

  constructor(
    private readonly spans: SpanStore,
    height: number,
  ) {
    // Between two gaps lies a row at least.
    const most = Math.ceil(height / 2);
    this.from = new Int32Array(most);
    this.to = new Int32Array(most);
    this.above = new Int32Array(most);
  }

  /** Starts a column with these rows open. The result is an empty span that heads the column's list. */
  open(from: number, to: number): Span {
    this.count = 1;
    this.from[0] = from;
    this.to[0] = to;
    this.above[0] = this.spans.startList();
    return this.above[0];
  }

  get isClosed(): boolean {
    return this.count === 0;
  }

  /** The first open row, while there is one. */
  get top(): number {
    return this.from[0];
  }

  /** The row after the last open one, while there is one. */
  get bottom(): number {
    return this.to[this.count - 1];
  }

  /** A new span over the first open run within these rows, or `NO_SPAN` if all are taken. */
  claim(from: number, to: number): Span {
    for (let gap = 0; gap < this.count; gap++) {
      const start = Math.max(from, this.from[gap]);
      const end = Math.min(to, this.to[gap]);
      if (start >= end) continue;
      const span = this.spans.add(start, end);
      this.spans.insertAfter(this.above[gap], span);
      const leavesAbove = start > this.from[gap];
      const leavesBelow = end < this.to[gap];
      if (leavesAbove && leavesBelow) this.duplicate(gap);
      if (leavesAbove) this.to[gap++] = start;
      if (leavesBelow) {
        this.from[gap] = end;
        this.above[gap] = span;
      }
      if (!leavesAbove && !leavesBelow) this.remove(gap);
      return span;
    }
    return NO_SPAN;
  }

  private duplicate(gap: number): void {
    for (let at = this.count++; at > gap; at--) this.copy(at - 1, at);
  }

  private remove(gap: number): void {
    this.count--;
    for (let at = gap; at < this.count; at++) this.copy(at + 1, at);
  }

  private copy(source: number, target: number): void {
    this.from[target] = this.from[source];
    this.to[target] = this.to[source];
    this.above[target] = this.above[source];
  }
}
