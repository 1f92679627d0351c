import type { CommandHost } from '../loading/host.ts';
import { interruptibly } from './interrupt.ts';
import { reportError, say, warn } from './messages.ts';

const warned = new Set<string>();

/** What the terminal lends to the work of a command. Each warning is printed once. */
export const HOST: CommandHost = {
  guard: interruptibly,
  say,
  warn(message) {
    if (!warned.has(message)) warn(message);
    warned.add(message);
  },
  fail: reportError,
};
