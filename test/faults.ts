// Assertions on errors. A test names the code, the place and the facts that it is about, and not the sentence:
//
//   expectFaults(stderr, fault('unknown-key', 'room.json:3:5', '"widht"', '"width"'));
//   await expectRefusal(loadScene(file), fault('over-limit', 4096));
//
// One test of each message says `worded` for `fault`, which also keeps the whole text as a snapshot.
// After rewording a message, run `vitest -u`.

import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { expect } from 'vitest';

/**
 * An expected fault. Facts are sought in `file:line:column: cause | remedy`, which leaves out the quoted line.
 * A string must be there as whole words, so '3:5' is not found in '13:5'. A number must be in the cause or
 * the remedy. A RegExp must match.
 */
export function fault(code, ...facts) {
  return { code, facts, isWorded: false };
}

/** Like `fault`, for the one test that holds this message's text. */
export function worded(code, ...facts) {
  return { code, facts, isWorded: true };
}

/** The faults in an error, or in what a command printed, each as `{ code, text }`. Other lines are left out. */
export function faultsOf(told) {
  const printed = told instanceof Error ? told.message : told;
  return [...printed.matchAll(/^(.*) \[([a-z][a-z\d-]+)\]\r?$((?:\n {2}.*\r?)*)/gm)].map(
    ([, headline, code, below]) => {
      const remedy = below.replace(/^\n +\d+ \|.*\r?\n +\| *\^/, '').trim();
      return { code, text: remedy ? `${headline} | ${remedy}` : headline };
    },
  );
}

/** An error, or what a command printed, holds just these faults, in this order. */
export function expectFaults(told, ...expected) {
  const found = faultsOf(told);
  const codes = (faults) => faults.map(({ code }) => code);
  expect(codes(found), String(told)).toEqual(codes(expected));
  for (const [index, { facts, isWorded }] of expected.entries()) {
    expect(missingFacts(found[index], facts), `facts missing from: ${found[index].text}`).toEqual([]);
    if (isWorded) expectWording(found[index].text);
  }
}

/** It holds this fault, whatever else it holds. */
export function expectAmongFaults(told, { code, facts, isWorded }) {
  const match = faultsOf(told).find(
    (found) => found.code === code && missingFacts(found, facts).length === 0,
  );
  expect(match, `[${code}] with ${facts.join(', ')} in: ${told}`).toBeDefined();
  if (isWorded) expectWording(match.text);
}

/** The error that a call throws. */
export function thrownBy(call) {
  try {
    call();
  } catch (error) {
    return checked(error);
  }
  expect.unreachable('nothing was thrown');
}

/** The error that a promise rejects with, or that a call throws or rejects with. */
export async function refusalOf(work) {
  try {
    await (typeof work === 'function' ? work() : work);
  } catch (error) {
    return checked(error);
  }
  expect.unreachable('nothing was refused');
}

/** A promise or a call fails with just these faults. */
export async function expectRefusal(work, ...expected) {
  expectFaults(await refusalOf(work), ...expected);
}

/** Keeps a message as a snapshot, with any temporary folder taken off its paths. */
export function expectWording(text) {
  const relative = text.replace(TEMPORARY_PATH, (_, rest = '.') => rest.replaceAll('\\', '/'));
  expect(relative.replace(WINDOWS_PATH, (path) => path.replaceAll('\\', '/'))).toMatchSnapshot();
}

/** A relative path with backslashes, outside quotes. */
const WINDOWS_PATH = /(?<=^| )(?:\w+\\)+[\w%]{2,}\.\w/g;

const escaped = (text) => text.replace(/[^\w\s]/g, '\\$&');
const TEMPORARY_FOLDERS = [realpathSync(tmpdir()), tmpdir()].map(escaped).join('|');
const TEMPORARY_PATH = new RegExp(`(?:${TEMPORARY_FOLDERS})[\\\\/][\\w-]+(?:[\\\\/]([^\\s:"]*))?`, 'g');

/** Goes by the name, since the built API has its own copy of the class. */
function checked(error) {
  if (error?.name !== 'GridcastError') throw error;
  return error;
}

function missingFacts({ text }, facts) {
  return facts.filter((fact) => {
    if (fact instanceof RegExp) return !fact.test(text);
    const sought = String(fact);
    const before = /^\w/.test(sought) ? '(?<!\\w)' : '';
    const after = /\w$/.test(sought) ? '(?!\\w)' : '';
    if (typeof fact !== 'number') return !new RegExp(before + escaped(sought) + after).test(text);
    const words = text.replace(/^.*?:\d+:\d+: /, '');
    return !new RegExp(`(?<![\\w.])${escaped(sought)}(?!\\.?\\d)`).test(words);
  });
}
