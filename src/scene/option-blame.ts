// An option stands in for one of a scene's values, and is checked as that value. Its error must still name the option.

import type { Fault } from '../base/errors.ts';
import type { OptionKey } from '../options/commands.ts';
import { named, spelling } from '../options/names.ts';
import type { Camera } from '../render/model/scene.ts';
import type { Path } from './source.ts';
import { cameraOption } from './view/camera-flags.ts';

/** The API's options are nested as a scene's keys are. */
function apiOption(path: Path): string {
  if (path.at(-1) === 'seed') return 'seed';
  return path[0] === 'player' ? 'pose' : String(path[0]);
}

/** The command's are flat. */
function commandOption(path: Path): OptionKey {
  const [outer, inner] = [apiOption(path), path[1]];
  if (outer === 'camera') return cameraOption(inner as keyof Camera);
  if (outer === 'pose' && inner === 'pitch') return 'pitch';
  return outer === 'doors' ? 'door' : (outer as OptionKey);
}

/** The option that gave the value at `path`. In the command, its flag takes the place of `name`, that path's name. */
export function blameOption(path: Path, name: string, cause: string): Pick<Fault, 'option' | 'cause'> {
  if (spelling.wayIn === 'api') return { option: apiOption(path), cause };
  const option = commandOption(path);
  const part = path.length > 1 && path.at(-1) !== option ? ` (${path.at(-1)})` : '';
  return {
    option,
    cause: cause.startsWith(name) ? named(option) + part + cause.slice(name.length) : cause,
  };
}
