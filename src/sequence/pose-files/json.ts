import { visit } from 'jsonc-parser';
import { LIMITS } from '../../base/limits.ts';
import { surplusJsonLine } from './count.ts';
import type { PoseTable } from './table.ts';

const SHAPE =
  'Write a list of poses, such as [{ "x": 1.5, "y": 2.5, "angle": 90 }], or one pose on each line.';

/** The keys in these are read as columns, as in `"pose": { "x": 1.5 }`. */
const GROUP = /^(pose|camera|doors)$/i;

export function readJsonList(text: string, table: PoseTable): void {
  refuseTooMany(text, table);
  readPoses(text, 1, 1, table);
}

export function readJsonLines(text: string, table: PoseTable): void {
  refuseTooMany(text, table);
  for (let start = 0, line = 1; start < text.length; line++) {
    const found = text.indexOf('\n', start);
    const end = found < 0 ? text.length : found;
    if (end > start) readPoses(text.slice(start, end), line, 0, table);
    start = end + 1;
  }
}

function refuseTooMany(text: string, table: PoseTable): void {
  const surplus = surplusJsonLine(text);
  if (surplus !== undefined) throw table.tooMany(surplus + 1);
}

/** Takes each pose as it is parsed, so that no tree is built. Poses lie inside `poseDepth` brackets. */
function readPoses(text: string, firstLine: number, poseDepth: number, table: PoseTable): void {
  let depth = 0;
  let [names, values]: string[][] = [[], []];
  let key = '';
  /** The name of the group that is open, if one is. */
  let group: string | undefined;
  let poseLine = firstLine;

  const take = (value: string): void => {
    if (depth !== poseDepth + (group ? 2 : 1) || (value === '' && GROUP.test(key))) return;
    names.push(group ? `${group}.${key}` : key);
    values.push(value);
  };
  const open = (isObject: boolean, line: number): void => {
    if (depth <= poseDepth && isObject !== (depth === poseDepth)) throw notAPose(line);
    if (depth === poseDepth) [names, values, poseLine] = [[], [], firstLine + line];
    if (depth === poseDepth + 1 && isObject && GROUP.test(key)) group = key;
    else take(isObject ? '{…}' : '[…]');
    if (++depth > LIMITS.nesting)
      throw table.fault(
        'over-limit',
        firstLine + line,
        `values are nested more than ${LIMITS.nesting} deep`,
        SHAPE,
      );
  };
  const notAPose = (line: number): Error =>
    table.fault('bad-pose', firstLine + line, 'this is not a pose', SHAPE);
  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line) => open(true, line),
      onArrayBegin: (_offset, _length, line) => open(false, line),
      onArrayEnd: () => void depth--,
      onObjectEnd() {
        if (--depth === poseDepth + 1) group = undefined;
        if (depth === poseDepth) table.addPose(names, values, poseLine);
      },
      onObjectProperty(name) {
        key = name;
      },
      onLiteralValue(value: unknown, _offset, _length, line) {
        if (depth <= poseDepth) throw notAPose(line);
        take(String(value ?? '').trim());
      },
      onError(_code, _offset, _length, line, column) {
        throw table.fault(
          'syntax-error',
          firstLine + line,
          `this is not valid JSON at column ${column + 1}`,
          SHAPE,
        );
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
}
