import { type Command, InvalidArgumentError, Option } from 'commander';
import { GridcastError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import type { Policy } from '../core/poses/episodes/episode.ts';
import type { SetOptions } from '../node/episodes/set.ts';
import type { EpisodeOutput } from '../node/episodes/write.ts';
import { LAYER_KEYS, type LayerKey } from '../node/sequence/datasets/layer-options.ts';
import {
  addCameraFlags,
  type CameraFlags,
  loadOptions,
  parseOutput,
  SCENE_HELP,
  wholeNumberUpTo,
} from './flags.ts';
import { say } from './messages.ts';
import { addPartFlags, addRandomPoseFlags } from './sequence-flags.ts';

type EpisodeFlags = CameraFlags & SetOptions & Omit<EpisodeOutput, 'count'> & { readonly count?: number };

const POLICIES: readonly Policy[] = ['explore', 'random'];

const EXAMPLES = `
--seed determines each episode's maze, textures, start and goals. --pose fixes the start.
--keep-clear is the default here.

Examples:
  gridcast episodes maze.yaml -o set --count 1000 --steps 500 --size 64x64 --with depth,classes
  gridcast episodes maze.yaml -o sheet.png --count 8 --steps 500 --size 128x128
  gridcast episodes maze.yaml -o episode.gif --range 3 --steps 500 --size 128x128`;

export function addEpisodes(program: Command): void {
  const command = program
    .command('episodes')
    .summary("record an agent's frames and actions")
    .description('Let an agent explore many worlds, and write its frames and actions as NumPy arrays.')
    .argument('<scene>', SCENE_HELP)
    .optionsGroup('Episodes:')
    .option('--count <n>', 'the number of episodes', wholeNumberUpTo(LIMITS.sequenceFrames))
    .option(
      '--steps <n>',
      'actions per episode; n actions give n + 1 frames',
      wholeNumberUpTo(LIMITS.episodeSteps),
      100,
    )
    .addOption(
      new Option(
        '--policy <name>',
        'explore walks to one random goal after another; random gives unrelated views',
      )
        .choices(POLICIES)
        .default('explore'),
    )
    .option(
      '--with <arrays>',
      `also record these, separated by commas: ${LAYER_KEYS.join(', ')} (repeatable)`,
      parseExtras,
    );
  // The other commands have a flag for each of these, so people try them here too.
  for (const extra of LAYER_KEYS) command.addOption(new Option(`--${extra} [path]`).hideHelp());
  addRandomPoseFlags(command)
    .optionsGroup('Output:')
    .requiredOption(
      '-o, --output <path>',
      'a folder, or a .npz pattern with %04d or ####; for a preview, a .png contact sheet, or a .gif, .apng, .mp4 or .webm file',
      parseOutput,
    );
  addCameraFlags(addPartFlags(command, 'episode')).addHelpText('after', EXAMPLES).action(episodes);
}

function parseExtras(text: string, earlier: readonly LayerKey[] = []): LayerKey[] {
  const names = text.split(',').map((name) => LAYER_KEYS.find((extra) => extra === name.trim()));
  if (names.every((name) => name !== undefined)) return [...earlier, ...names];
  throw new InvalidArgumentError(`Expected some of ${LAYER_KEYS.join(', ')}, separated by commas.`);
}

async function episodes(file: string, flags: EpisodeFlags): Promise<void> {
  const misplaced = LAYER_KEYS.filter((extra) => extra in flags);
  if (misplaced.length > 0) {
    throw new GridcastError({
      code: 'needless-option',
      cause: `episodes has no --${misplaced[0]}, since each episode's arrays go in one file`,
      remedy: `Use --with ${misplaced.join(',')}.`,
    });
  }
  const { planSet } = await import('../node/episodes/set.ts');
  const { videoAt } = await import('../node/sequence/videos/video.ts');
  const { reportFlaws, withProgress } = await import('./sequences.ts');
  const isSheet = /\.png$/i.test(flags.output);
  const isPreview = isSheet || videoAt(flags.output, 1) !== undefined;
  if (flags.count === undefined && !isPreview) {
    throw new GridcastError({
      code: 'missing-option',
      cause: 'a set needs --count',
      remedy: 'Say how many episodes, as in --count 100.',
    });
  }
  const set = await planSet(file, loadOptions(flags), flags);
  for (const warning of set.worlds.scene.warnings ?? []) say(`${file}: ${warning}`);
  const { host, onProgress } = await withProgress(flags);
  const options = { ...flags, count: flags.count ?? (flags.range?.last ?? 0) + 1, onProgress };
  if (isPreview) {
    const { writeContactSheet, writeEpisodeVideo } = await import('../node/episodes/preview.ts');
    return (isSheet ? writeContactSheet : writeEpisodeVideo)(set, options, host);
  }
  const { flagsOf } = await import('../node/episodes/command.ts');
  const { writeEpisodes } = await import('../node/episodes/write.ts');
  const { episodes: count, flaws } = await writeEpisodes(
    set,
    { file, flags: flagsOf(set, loadOptions(flags), flags) },
    options,
    host,
  );
  if (flags.verify) reportFlaws(flaws, count, 'episode');
}
