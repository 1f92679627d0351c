import { type Fault, GridcastError } from '../base/errors.ts';
import { quote } from '../base/words.ts';
import { blameOption } from './option-blame.ts';
import type { Path, Problem, SceneSource } from './source.ts';

/** A scene that did not load. */
export class SceneError extends GridcastError {
  /** Absolute paths of the files that the scene needs, whether or not they exist. */
  readonly inputs: readonly string[];

  constructor(faults: Fault | readonly Fault[], inputs: readonly string[]) {
    super(faults);
    this.inputs = inputs;
  }
}

const MAX_PER_KIND = 20;
const MAX_WITHOUT_KIND = 100;
const MAX_COUNTED = 10_000;

/** Gathers a scene's problems, so that they can be reported together. */
export class Problems {
  private readonly problems = new Map<string, Problem>();
  private readonly counts = new Map<string | undefined, number>();
  private readonly unwritten: Path[] = [];
  private omitted = 0;

  /** With `isOfOptions`, every value that is checked came from the caller. */
  constructor(private readonly isOfOptions = false) {}

  get isEmpty(): boolean {
    return this.problems.size === 0;
  }

  /** So much is wrong that looking further would only keep the user waiting. */
  get isFull(): boolean {
    return this.omitted >= MAX_COUNTED;
  }

  /** The first problem at a spot is its cause; any later one there only follows from it. */
  add(problem: Problem): void {
    const count = this.counts.get(problem.kind) ?? 0;
    if (count >= (problem.kind ? MAX_PER_KIND : MAX_WITHOUT_KIND)) {
      this.omitted++;
      return;
    }
    const spot = JSON.stringify([problem.path, problem.at]);
    if (this.problems.has(spot)) return;
    this.problems.set(spot, problem);
    this.counts.set(problem.kind, count + 1);
  }

  /** Whether a problem has been reported in the value of a top-level key. */
  hasProblemIn(key: string): boolean {
    return [...this.problems.values()].some(({ path, at }) => path[0] === key && at !== 'key');
  }

  /** Notes that a value came from the caller, so that the option is blamed for it, and no line of the file. */
  markUnwritten(path: Path): void {
    this.unwritten.push(path);
  }

  /** In file order, the scene's own file first. */
  faults({ file, locate, writerOf }: Pick<SceneSource, 'file' | 'locate' | 'writerOf'> = {}): Fault[] {
    const problems = [...this.problems.values()];
    const places = locate?.(problems) ?? [];
    const faults = problems.map(({ path, code, cause, remedy }, index): Fault => {
      const isWritten = !this.unwritten.some((other) => pathName(other) === pathName(path));
      const place = isWritten ? places[index] : undefined;
      const needsPath = isWritten && !place && !cause.includes(pathName(path));
      const whole = needsPath ? `${pathName(path)}: ${cause}` : cause;
      // A shared line may be wrong for only one of the scenes that inherit it.
      const isInherited = file && place?.file && place.file !== file && place.file === writerOf?.(path)?.file;
      return {
        file: place?.file ?? file,
        place,
        code,
        ...(isWritten && !this.isOfOptions ? { cause: whole } : blameOption(path, pathName(path), whole)),
        remedy:
          (typeof remedy === 'string' ? remedy : remedy()) +
          (isInherited ? ` This line is inherited by ${file}.` : ''),
      };
    });
    const files = [...new Set([file, ...faults.map((fault) => fault.file)])];
    faults.sort(
      (a, b) =>
        files.indexOf(a.file) - files.indexOf(b.file) ||
        (a.place?.line ?? 0) - (b.place?.line ?? 0) ||
        (a.place?.column ?? 0) - (b.place?.column ?? 0),
    );
    if (this.omitted > 0) {
      const cause = `and ${this.isFull ? 'at least ' : ''}${this.omitted} more like these`;
      faults.push({
        file,
        code: 'more-errors',
        cause,
        remedy: 'Fix the errors above, then check the scene again.',
      });
    }
    return faults;
  }
}

/** A path as a programmer would type it: `tiles["#"].wall`. */
export function pathName(path: Path): string {
  const steps = path.map((step) => {
    if (typeof step === 'number') return `[${step}]`;
    return /^[a-z_$][\w$]{0,40}$/i.test(step) ? `.${step}` : `[${quote(step)}]`;
  });
  return steps.join('').replace(/^\./, '') || 'the scene';
}
