import type { ErrorCode } from '../../base/error-codes.ts';
import { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { atan2, length } from '../../base/math/trig.ts';
import { rounded } from '../../base/words.ts';
import { named } from '../../options/names.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import { eyeProblem } from '../../scene/view/eye.ts';
import { type Point, type Turn, turnAbout } from './turn.ts';

/**
 * A horizontal circle around `centre` that starts at the view's position and faces inwards. The whole circle must be
 * clear, not only the frames' poses. Like any pose, it may leave the map's cells only if the eye height was given.
 */
export function orbit(scene: Scene, state: FrameState, centre: Point, count: number): Turn {
  const radius = length(centre.x - state.pose.x, centre.y - state.pose.y);
  const refusal = (code: ErrorCode, cause: string, remedy: string): GridcastError =>
    new GridcastError({
      file: scene.file,
      code,
      cause: `the orbit around ${centre.x},${centre.y} ${cause}`,
      remedy,
    });
  if (radius === 0)
    throw refusal(
      'bad-value',
      'starts at its own centre',
      `Move the camera with ${named('pose')}, or leave out ${named('around')} to turn on the spot.`,
    );
  if (radius > LIMITS.orbitRadius) {
    throw refusal(
      'over-limit',
      `has a radius of more than ${LIMITS.orbitRadius} tiles`,
      'Choose a centre nearer to the camera.',
    );
  }

  const pose = { ...state.pose, angle: atan2(state.pose.y - centre.y, centre.x - state.pose.x) };
  const turnTo = ({ x, y }: Point): number => (atan2(y - centre.y, centre.x - x) - pose.angle + 360) % 360;
  const crossings = gridCrossings(scene, centre, radius)
    .map((point) => ({ point, turn: turnTo(point) }))
    .sort((a, b) => a.turn - b.turn);

  // Between two crossings the circle stays in one cell, so it is enough to check one point of that arc.
  for (const [index, { point, turn }] of crossings.entries()) {
    const nextTurn = crossings[index + 1]?.turn ?? crossings[0].turn + 360;
    for (const { x, y } of [point, turnAbout(centre, pose, (turn + nextTurn) / 2)]) {
      const place = `${rounded(x, 2)},${rounded(y, 2)}`;
      if (eyeProblem(scene, { ...pose, x, y })) {
        throw refusal(
          'path-blocked',
          `runs into a wall at ${place}`,
          `Choose another centre, or start nearer to it with ${named('pose')}.`,
        );
      }
      if (scene.player.z === undefined && eyeProblem(scene, { ...pose, x, y, z: undefined })) {
        throw refusal(
          'off-map',
          `leaves the map's open cells at ${place}`,
          `If that is intended, give the eye height as the z of ${named('pose')}.`,
        );
      }
    }
  }
  return { kind: 'turn', start: { ...state, pose }, count, centre };
}

/** Where the circle meets or touches the map's grid lines. */
function gridCrossings({ grid }: Scene, centre: Point, radius: number): Point[] {
  const halfChords = (distance: number): number[] => {
    if (Math.abs(distance) > radius) return [];
    const half = Math.sqrt((radius - distance) * (radius + distance));
    return [-half, half];
  };
  const points: Point[] = [];
  for (let x = 0; x <= grid.width; x++) {
    for (const half of halfChords(x - centre.x)) points.push({ x, y: centre.y + half });
  }
  for (let y = 0; y <= grid.height; y++) {
    for (const half of halfChords(y - centre.y)) points.push({ x: centre.x + half, y });
  }
  return points;
}
