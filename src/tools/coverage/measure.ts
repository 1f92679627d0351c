// `test --coverage`: how much of each level appears in its golden images.

import { foldName } from '../../base/file-names.ts';
import type { Gallery } from '../../compare/gallery.ts';
import type { ProposedShot, SceneCoverage } from '../../compare/results.ts';
import { sumOf } from '../../compare/total-coverage.ts';
import { pngBytes } from '../../formats/png/write.ts';
import { FORMATS } from '../../importers/formats.ts';
import { classify } from '../../loading/classify.ts';
import { inheritedOriginsOf } from '../../loading/load.ts';
import { FACES, type Scene } from '../../render/model/scene.ts';
import { type Surface, surfaceOf } from '../../render/surface.ts';
import { resolveState } from '../../scene/view/view.ts';
import type { Highlight } from '../inspect/map/highlights.ts';
import { drawMap } from '../inspect/map/map.ts';
import { partsShown, surveyLevel } from './survey.ts';

const MARKS = {
  wall: { ink: [255, 64, 160], meaning: 'unseen wall' },
  floor: { ink: [255, 214, 92], meaning: 'unseen floor or ceiling' },
  thing: { ink: [255, 84, 84], meaning: 'unseen sprite or door' },
} as const;

export async function coverageOf(
  title: string,
  scene: Scene,
  passes: (shot: string | undefined) => boolean,
  gallery?: Gallery,
): Promise<SceneCoverage> {
  const shown = new Set<number>();
  const inGoldens = new Set<number>();
  for (const shot of [undefined, ...(scene.shots?.keys() ?? [])]) {
    const parts = partsShown(scene, resolveState(scene, { shot }));
    for (const part of parts) shown.add(part);
    if (passes(shot)) for (const part of parts) inGoldens.add(part);
  }
  const { visible, shots } = surveyLevel(scene, shown);
  const [surfaces, sprites, doors] = Array.from({ length: 3 }, () => ({ covered: 0, total: 0 }));
  const unseen: Surface[] = [];
  for (const part of [...visible].sort((a, b) => a - b)) {
    const surface = surfaceOf(scene, part);
    const share = surface.kind === 'sprite' ? sprites : surface.kind === 'panel' ? doors : surfaces;
    share.total++;
    if (inGoldens.has(part)) share.covered++;
    else unseen.push(surface);
  }
  const map = unseen.length > 0 ? gallery?.add(drawUnseen(scene, unseen)) : undefined;
  return {
    scene: title,
    ...sumOf([surfaces, sprites, doors]),
    surfaces,
    sprites,
    doors,
    unseen,
    shots: nameShots(scene, shots),
    hasShots: hasOwnShots(scene),
    ...((await classify(scene.file ?? ''))?.format !== FORMATS.scene && { needsImport: true }),
    ...(map && { map }),
  };
}

/** Inherited shots are under another file's heading. */
function hasOwnShots(scene: Scene): boolean {
  const writer = inheritedOriginsOf(scene)?.source.writerOf?.(['shots']) ?? scene;
  return scene.shots !== undefined && writer.file === scene.file;
}

function nameShots(scene: Scene, shots: readonly ProposedShot[]): Record<string, ProposedShot> {
  const byName: Record<string, ProposedShot> = {};
  const taken = new Set([...(scene.shots?.keys() ?? [])].map(foldName));
  for (const shot of shots) {
    const { x = 0, y = 0 } = shot.player ?? {};
    const stem = `around-${Math.floor(x)}-${Math.floor(y)}`;
    let name = stem;
    for (let copy = 2; taken.has(name); copy++) name = `${stem}-${copy}`;
    taken.add(name);
    byName[name] = shot;
  }
  return byName;
}

function drawUnseen(scene: Scene, unseen: readonly Surface[]): Uint8Array {
  const flats = new Set<string>();
  const highlights = unseen.flatMap(({ kind, cell = [0, 0], face, position }): Highlight[] => {
    const [x, y] = position ?? [cell[0] + 0.5, cell[1] + 0.5];
    if (kind === 'sprite' || kind === 'panel') return [{ x, y, ...MARKS.thing }];
    if (kind === 'wall') return [{ cell, face: FACES.find((side) => side === face), ...MARKS.wall }];
    if (flats.has(String(cell))) return [];
    flats.add(String(cell));
    return [{ cell, ...MARKS.floor }];
  });
  return pngBytes(drawMap(scene, resolveState(scene), { highlights }));
}
