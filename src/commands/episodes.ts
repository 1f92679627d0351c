// The work of `episodes`: a set of arrays, or a preview of it.

import { GridcastError } from '../base/errors.ts';
import { flagsToRemake } from '../datasets/episodes/command.ts';
import { planSet } from '../datasets/episodes/set.ts';
import { type EpisodeOutput, type EpisodesResult, writeEpisodes } from '../datasets/episodes/write.ts';
import { type CommandHost, sayWarnings } from '../loading/host.ts';
import type { CommandOptions } from '../options/commands.ts';
import { LAYER_KEYS } from '../options/layers.ts';
import { EPISODES } from '../options/table.ts';
import { toLoadOptions } from '../scene/flat-options.ts';
import { videoAt } from '../sequence/videos/video.ts';

export async function recordEpisodes(
  file: string,
  given: CommandOptions<'episodes'> & Omit<EpisodeOutput, 'count'>,
  host: CommandHost,
): Promise<EpisodesResult> {
  const misplaced = LAYER_KEYS.filter((key) => key in given);
  if (misplaced.length > 0) {
    throw new GridcastError({
      code: 'needless-option',
      option: misplaced[0],
      cause: `episodes has no --${misplaced[0]}, since each episode's arrays go in one file`,
      remedy: `Use --with ${misplaced.join(',')}.`,
    });
  }
  const isSheet = /\.png$/i.test(given.output);
  const isPreview = isSheet || videoAt(given.output, 1) !== undefined;
  if (given.count === undefined && !isPreview) {
    throw new GridcastError({
      code: 'missing-option',
      option: 'count',
      cause: 'a set needs --count',
      remedy: 'Say how many episodes, as in --count 100.',
    });
  }
  const { steps = EPISODES.steps.default, policy = EPISODES.policy.default, scale = 1, range } = given;
  const options = { ...given, steps, policy, scale, count: given.count ?? (range?.last ?? 0) + 1 };
  const loading = toLoadOptions(options);
  const set = await planSet(file, loading, options);
  sayWarnings(file, set.worlds.scene, host);
  if (!isPreview)
    return writeEpisodes(set, { file, flags: flagsToRemake(set, loading, options) }, options, host);
  return (await import('./episode-preview.ts')).writePreview(set, isSheet, options, host);
}
