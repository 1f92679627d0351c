// A manifest is a hidden JSON file that lists a dataset's members and the settings that made them. Each layer has a copy,
// so that a later run finds the whole dataset from any layer that it writes.

import { dirname, relative, resolve } from 'node:path';
import * as z from 'zod/mini';
import { MIB } from '../base/limits.ts';
import { attempt, pathFrom, realPath } from '../io/identity.ts';
import { decodeLoosely, readRegularFile } from '../io/read.ts';
import { findHiddenFile, hiddenFileFor } from '../outputs/hidden.ts';
import type { ProducedOutput } from '../outputs/plan.ts';
import { LAYER_KINDS } from './layer-kinds.ts';
import type { Member } from './members.ts';
import type { Provenance } from './provenance.ts';
import { writeJson } from './sidecars.ts';

export interface DatasetManifest {
  readonly settings: Provenance;
  /** For a set of episodes, which has no other members: the fingerprint of its first. */
  readonly fingerprint?: string;
  readonly members: readonly Member[];
}

const EXTENSION = '.json';
const LONGEST_MANIFEST = MIB;

function manifestSchema(): z.ZodMiniType<DatasetManifest> {
  const whole = z.int().check(z.gte(0));
  const name = z.string().check(z.regex(/^[^/]*$/));
  const kind = z.enum(Object.keys(LAYER_KINDS));
  const view = { layer: z.looseObject({ kind }), baseline: z.optional(z.number()) };
  const series = z.object({
    names: z.object({
      folder: z.string(),
      prefix: name,
      digits: whole.check(z.lte(255)),
      suffix: name,
      grows: z.boolean(),
    }),
    count: whole,
    ...view,
  });
  const file = z.object({
    file: z.string(),
    role: z.enum(['still', 'film', 'transforms', 'coco']),
    part: z.object({ first: whole, count: whole }),
    ...view,
    digest: z.string(),
    checksum: z.optional(whole),
  });
  const schema = z.object({
    settings: z.record(z.string(), z.string()),
    fingerprint: z.optional(z.string()),
    members: z.array(z.union([series, file])),
  });
  return schema as z.ZodMiniType<DatasetManifest>;
}

function withPaths(member: Member, convert: (path: string) => string): Member {
  return 'file' in member
    ? { ...member, file: convert(member.file) }
    : { ...member, names: { ...member.names, folder: convert(member.names.folder) } };
}

export function findManifest(path: string): string | undefined {
  return findHiddenFile(path, EXTENSION);
}

/** The manifest of the output at `path`, with paths from the working folder. A damaged one counts as none. */
export function readManifest(path: string): DatasetManifest | undefined {
  const file = findManifest(path);
  if (file === undefined) return undefined;
  const data = attempt(() => JSON.parse(decodeLoosely(readRegularFile(file, LONGEST_MANIFEST))));
  const manifest = manifestSchema().safeParse(data).data;
  const fromHere = (stored: string): string => relative(realPath('.'), resolve(dirname(file), stored)) || '.';
  return manifest && { ...manifest, members: manifest.members.map((member) => withPaths(member, fromHere)) };
}

/** Where the manifest of the output at `path` goes. */
export function manifestFileFor(path: string, imageFolders: readonly string[]): string {
  return relative(realPath('.'), hiddenFileFor(path, EXTENSION, imageFolders));
}

/** Its paths are relative, so a folder that holds a whole dataset can be moved or copied. */
export function manifestOutput(file: string, contents: () => DatasetManifest): ProducedOutput {
  const fromRecord = (path: string): string => pathFrom(realPath(dirname(file)), realPath(path));
  return {
    file,
    role: 'record',
    namedBy: 'gridcast',
    // Only gridcast uses such a name. A formatter or git may have saved the file again.
    isOurs: () => true,
    produce(write) {
      const { members, ...top } = contents();
      const stored = members.map((member) => withPaths(member, fromRecord));
      writeJson('record', top, 'members', stored, write);
    },
  };
}
