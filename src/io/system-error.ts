import type { ErrorCode } from '../base/error-codes.ts';
import { GridcastError } from '../base/errors.ts';

type Action = 'read' | 'write';
type Explanation = readonly [code: ErrorCode, cause: string, remedy: string];

const OUT_OF_HANDLES: Explanation = [
  'system-failure',
  'too many files are open',
  'Close other programs, or raise the limit with `ulimit -n`.',
];
const UNREADABLE: Explanation = [
  'no-permission',
  'no permission to read it',
  'Check the permissions of the file and its folders.',
];
const UNWRITABLE: Explanation = [
  'no-permission',
  'no permission to write here',
  'Choose another folder, or change the permissions of this one.',
];

/** Node reads a name's stray bytes as U+FFFD, and so looks for another file. */
const NOT_UTF8: Explanation = [
  'bad-file-name',
  'the name is not valid UTF-8',
  'Rename the file or its folder.',
];

const EITHER_WAY: Record<string, Explanation> = {
  EISDIR: ['not-a-file', 'this is a folder, not a file', 'Name a file.'],
  ENOTDIR: ['not-a-folder', 'part of this path is a file, not a folder', 'Check the folders in the path.'],
  ENAMETOOLONG: ['bad-file-name', 'the name is too long', 'Use a shorter name or path.'],
  ELOOP: ['not-a-file', 'its symbolic links go round in a circle', 'Point the link at a file.'],
  ENXIO: ['not-a-file', 'this is a socket or an absent device, not a file', 'Name an ordinary file.'],
  EBUSY: ['system-failure', 'the file is in use', 'Close the program that holds it, and try again.'],
  EIO: ['system-failure', 'the disk reported an error', 'Check the disk or its connection, and try again.'],
  EMFILE: OUT_OF_HANDLES,
  ENFILE: OUT_OF_HANDLES,
};

const ONE_WAY: Record<Action, Record<string, Explanation>> = {
  read: {
    ENOENT: ['file-not-found', 'no such file', 'Check the path and its spelling.'],
    EACCES: UNREADABLE,
    EPERM: UNREADABLE,
  },
  write: {
    ENOENT: ['file-not-found', 'its folder does not exist', 'Create the folder, or check the path.'],
    EEXIST: ['file-exists', 'something of this name already exists', 'Move it away, or choose another name.'],
    EACCES: UNWRITABLE,
    EPERM: UNWRITABLE,
    ENOSPC: ['disk-full', 'the disk is full', 'Free some space, or write to another disk.'],
    EDQUOT: ['disk-full', 'your disk quota is used up', 'Free some space, or write to another disk.'],
    EROFS: ['no-permission', 'the disk is read-only', 'Write to another disk.'],
    EFBIG: [
      'disk-full',
      'the file is larger than the system allows',
      'Write to another disk, or raise `ulimit -f`.',
    ],
    EPIPE: [
      'broken-pipe',
      'the program that was reading it has stopped',
      'Check the command on the other end of the pipe.',
    ],
  },
};

/** The code, such as `ENOENT`, of an error that Node raised. */
export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** What a system error code means to someone who wanted to read or write `file`. */
export function fileError(errno: string, file: string, action: Action): GridcastError {
  const isGarbled = errno === 'ENOENT' && file.includes('\ufffd');
  const [code, cause, remedy] = (isGarbled ? NOT_UTF8 : ONE_WAY[action][errno]) ??
    EITHER_WAY[errno] ?? [
      'system-failure',
      `the system could not ${action} it (${errno})`,
      'Check the path and the disk.',
    ];
  return new GridcastError({ file, code, cause, remedy });
}

/** Runs `work`, and turns a failed system call into a GridcastError about `file`. Other errors pass. */
export function explainingFailure<Result>(file: string, action: Action, work: () => Result): Result {
  if (file.includes('\0')) {
    throw new GridcastError({
      file: file.replaceAll('\0', '\\0'),
      code: 'bad-file-name',
      cause: 'the name has a null character in it',
      remedy: 'If "\\0" is meant as a folder separator and a zero, write "/0".',
    });
  }
  try {
    return work();
  } catch (error) {
    const code = errorCode(error);
    throw code && 'syscall' in (error as object) ? fileError(code, file, action) : error;
  }
}
