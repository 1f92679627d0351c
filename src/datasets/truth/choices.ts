// Says what the seed chose from each `oneOf`, since a list's name is the same whichever choice is drawn.

import type { Scene, TextureChoice, TextureId } from '../../render/model/scene.ts';

/** The `choices` key for an entry that has these textures, with each list once. It is absent if they have no list. */
export function choicesIn(scene: Scene, textures: Iterable<TextureId>): { choices?: TextureChoice[] } {
  if (!scene.choices) return {};
  const made = [...textures].flatMap((texture) => scene.choices?.get(texture) ?? []);
  const choices = [...new Map(made.map((choice) => [choice.list, choice])).values()];
  return choices.length > 0 ? { choices } : {};
}

/** Its legends and COCO files are those that version 0.2.0 wrote, which are still right. */
export function withoutChoices({ choices: _choices, ...scene }: Scene): Scene {
  return scene;
}
