import { expect, test } from 'vitest';
import { defaultsOf, objectOf, optional, plain, plainKeysOf } from '../../src/scene/schema/keys.ts';
import { oneOf, share, yesOrNo } from '../../src/scene/schema/values.ts';

const KEYS = {
  gloss: plain(share, 'How glossy it is.', 0),
  finish: plain(oneOf(['matt', 'wet']), 'Its finish.', 'matt'),
  lit: plain(yesOrNo(), 'Whether it is lit.'),
  depth: optional(share, 'How deep it is.', 0.5),
};
const PLAIN = plainKeysOf(KEYS);

test('a table of keys gives their defaults, and an object that takes no others', () => {
  expect(defaultsOf(KEYS)).toStrictEqual({ gloss: 0, finish: 'matt', depth: 0.5 });
  const accepts = (data) => objectOf(KEYS).safeParse(data).success;
  expect([{}, { gloss: 1 }, { gloss: 2 }, { shine: 1 }].map(accepts)).toEqual([true, true, false, false]);
});

test('a plain key is loaded only where it is valid and not its default, so that other scenes keep their fingerprints', () => {
  expect(PLAIN.load({ gloss: 0, finish: 'matt', lit: null, depth: 1 })).toBeUndefined();
  expect(PLAIN.load({ gloss: 0.5, finish: 'matt', lit: false })).toStrictEqual({ gloss: 0.5, lit: false });
});

test('only plain keys are copied from a loaded part, and a review gets their defaults', () => {
  const part = { finish: 'wet', depth: 1, file: '/home/me/level.yaml' };
  expect(PLAIN.pick(part)).toEqual({ finish: 'wet' });
  expect(PLAIN.withDefaults(part)).toEqual({ gloss: 0, finish: 'wet' });
});
