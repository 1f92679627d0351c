import { type Command, InvalidArgumentError, Option } from 'commander';
import { GridcastError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import type { Policy } from '../core/poses/episodes/episode.ts';
import type { Extra, SetOptions } from '../node/episodes/set.ts';
import type { EpisodeOutput } from '../node/episodes/write.ts';
import {
  addCameraFlags,
  type CameraFlags,
  countUpTo,
  loadOptions,
  parseOutput,
  SCENE_HELP,
} from './flags.ts';
import { say } from './messages.ts';
import { addPartFlags, addVarietyFlags } from './sequence-flags.ts';

type EpisodeFlags = CameraFlags & SetOptions & Omit<EpisodeOutput, 'count'> & { readonly count?: number };

const POLICIES: readonly Policy[] = ['explore', 'random'];
const EXTRAS: readonly Extra[] = ['depth', 'labels', 'classes', 'normals', 'flow'];

const EXAMPLES = `
--seed picks the set: each episode's maze, looks, start and goals. --pose fixes the start.

Examples:
  gridcast episodes maze.yaml -o set --count 1000 --steps 500 --size 64x64 --with depth,classes
  gridcast episodes maze.yaml -o sheet.png --count 8 --steps 500 --size 128x128
  gridcast episodes maze.yaml -o episode.gif --range 3 --steps 500 --size 128x128`;

export function addEpisodes(program: Command): void {
  const command = program
    .command('episodes')
    .description('let an agent explore many worlds, and write its frames and actions as NumPy arrays')
    .argument('<scene>', SCENE_HELP)
    .option('--count <n>', 'how many episodes the set has', countUpTo(LIMITS.sequenceFrames))
    .option(
      '--steps <n>',
      'actions in an episode, which has one frame more',
      countUpTo(LIMITS.episodeSteps),
      100,
    )
    .addOption(
      new Option(
        '--policy <name>',
        'explore heads for one random goal after another; random gives unrelated views',
      )
        .choices(POLICIES)
        .default('explore'),
    )
    .option('--with <arrays>', `more arrays, with commas between: ${EXTRAS.join(', ')}`, parseExtras);
  addVarietyFlags(command)
    .option('--no-keep-clear', 'allow poses beside sprites, and blank close-ups')
    .optionsGroup('Output:')
    .requiredOption(
      '-o, --output <path>',
      'a folder, or a .npz pattern with %04d or ####; to look, a .png contact sheet or a film such as a .gif',
      parseOutput,
    );
  addCameraFlags(addPartFlags(command, 'episode')).addHelpText('after', EXAMPLES).action(episodes);
}

/** The flag may be repeated. */
function parseExtras(text: string, earlier: readonly Extra[] = []): Extra[] {
  const names = text.split(',').map((name) => EXTRAS.find((extra) => extra === name.trim()));
  if (names.every((name) => name !== undefined)) return [...earlier, ...names];
  throw new InvalidArgumentError(`Expected some of ${EXTRAS.join(', ')}, with commas between.`);
}

async function episodes(file: string, flags: EpisodeFlags): Promise<void> {
  const { planSet } = await import('../node/episodes/set.ts');
  const { filmAt } = await import('../node/sequence/films/film.ts');
  const { reportFlaws, withProgress } = await import('./sequences.ts');
  const isSheet = /\.png$/i.test(flags.output);
  const isPreview = isSheet || filmAt(flags.output, 1) !== undefined;
  if (flags.count === undefined && !isPreview) {
    throw new GridcastError({
      cause: 'a set needs --count',
      remedy: 'Say how many episodes, as in --count 100.',
    });
  }
  const set = await planSet(file, loadOptions(flags), flags);
  for (const warning of set.worlds.scene.warnings ?? []) say(`${file}: ${warning}`);
  const { host, onProgress } = await withProgress(flags);
  const options = { ...flags, count: flags.count ?? (flags.range?.last ?? 0) + 1, onProgress };
  if (isPreview) {
    const { writeContactSheet, writeEpisodeFilm } = await import('../node/episodes/preview.ts');
    return (isSheet ? writeContactSheet : writeEpisodeFilm)(set, options, host);
  }
  const { writeEpisodes } = await import('../node/episodes/write.ts');
  const { episodes: count, flaws } = await writeEpisodes(set, options, host);
  if (flags.verify) reportFlaws(flaws, count, 'episode');
}
