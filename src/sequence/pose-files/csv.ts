import { LIMITS } from '../../base/limits.ts';
import { counted, quote } from '../../base/words.ts';
import { type Column, columnNamed } from './columns.ts';
import { surplusCsvLine } from './count.ts';
import type { PoseTable } from './table.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** A title, notes or Excel's `sep=;` may come before the header. */
const LINES_BEFORE_HEADER = 20;
const SUMMARY = /^(totals?|sum|average):?$/i;
const COULD_BE_THOUSANDS = /^[+-]?[1-9]\d{0,2},\d{3}$/;

interface Example {
  readonly text: string;
  readonly line: number;
}

/** The first number with a point, with a comma, and with a comma that may mark thousands. */
type DecimalMarks = Partial<Record<'point' | 'comma' | 'doubtful', Example>>;

export async function readCsv(text: string, table: PoseTable): Promise<void> {
  const { parse, CsvError } = await import('csv-parse/sync');
  const { delimiter, above } = findHeader(text, table);
  const skipped = above.length;
  const rows = text.slice(above.reduce((sum, { length }) => sum + length + 1, 0));
  const surplus = surplusCsvLine(rows, delimiter);
  if (surplus !== undefined) throw table.tooMany(skipped + surplus + 1);

  const marks: DecimalMarks = {};
  let columns: readonly (Column | undefined)[] | undefined;
  let unnamed: number[] = [];
  let line = skipped + 1;

  const readRow = (cells: readonly string[], header: readonly (Column | undefined)[]): void => {
    const needed = header.findLastIndex((column) => column !== undefined) + 1;
    if (cells.length < needed || cells.slice(header.length).some((cell) => cell !== '')) {
      const remedy = 'Give one value for each column, and write decimals with a point.';
      const cause = `the row has ${counted(cells.length, 'value')} under ${header.length} headings`;
      throw table.fault('bad-pose', line, cause, remedy);
    }
    if (SUMMARY.test(cells[0])) {
      throw table.fault(
        'bad-pose',
        line,
        `the row ${quote(cells[0])} looks like a summary, not a pose`,
        'Take it out, or rename it.',
      );
    }
    for (const at of unnamed) if (cells[at]) table.unused.add(`column ${at + 1}`);
    for (const [at, column] of header.entries()) {
      const cell = column && cells[at].trim();
      if (!column || !cell) continue;
      table.set(column, cell.replace(',', '.'), line, cell);
      if (cell.includes('.')) marks.point ??= { text: cell, line };
      else if (delimiter !== ';' && COULD_BE_THOUSANDS.test(cell)) marks.doubtful ??= { text: cell, line };
      else if (cell.includes(',')) marks.comma ??= { text: cell, line };
    }
    table.endPose(line);
  };

  try {
    parse(rows, {
      delimiter,
      record_delimiter: '\n',
      trim: true,
      relax_column_count: true,
      relax_quotes: true,
      max_record_size: LIMITS.poseRecordBytes,
      on_record(cells: string[], { lines }) {
        if (!columns) {
          columns = table.columnsOf(cells, line);
          unnamed = [...cells.keys()].filter((at) => cells[at] === '');
        } else if (cells.some((cell) => cell !== '')) readRow(cells, columns);
        line = skipped + lines + 1;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const cause =
      error.code === 'CSV_MAX_RECORD_SIZE'
        ? `the row is longer than ${LIMITS.poseRecordBytes} bytes`
        : 'the quotes do not pair up';
    throw table.fault(
      error.code === 'CSV_MAX_RECORD_SIZE' ? 'over-limit' : 'syntax-error',
      line,
      cause,
      'Close each quoted value, and double any quote inside one.',
    );
  }
  checkDecimalMarks(marks, table);
}

function checkDecimalMarks({ point, comma, doubtful }: DecimalMarks, table: PoseTable): void {
  const remedy = 'Write all decimals with a point, and no thousands separators.';
  if (point && comma) {
    const cause = `${quote(comma.text)} has a decimal comma, but ${quote(point.text)} on line ${point.line} has a point`;
    throw table.fault('ambiguous-number', comma.line, cause, remedy);
  }
  if (doubtful && !comma) {
    throw table.fault(
      'ambiguous-number',
      doubtful.line,
      `the comma in ${quote(doubtful.text)} may mark decimals or thousands`,
      remedy,
    );
  }
}

/** The header is the first line that names x and y, and what separates them is the delimiter. */
function findHeader(text: string, table: PoseTable): { delimiter: string; above: string[] } {
  const lines = text.split('\n', LINES_BEFORE_HEADER + 1);
  for (const [index, line] of lines.entries()) {
    const heads = line.slice(0, LIMITS.poseRecordBytes).replaceAll('"', '');
    const delimiter = DELIMITERS.find((candidate) => {
      const fields = heads.split(candidate).map((name) => columnNamed(name)?.field);
      return fields.includes('x') && fields.includes('y');
    });
    if (delimiter) return { delimiter, above: lines.slice(0, index) };
    // A row of numbers is a pose, and must not be skipped as a title.
    if (/^[\d\s.,;|+-]+$/.test(heads) && /\d[\s,;|]+[+-]?\d/.test(heads)) break;
  }
  throw table.fault(
    'no-header',
    1,
    'there is no header that names the columns x and y',
    'Start the file with one, such as x,y,angle, separated by commas, semicolons or tabs. x and y are in tiles.',
  );
}
