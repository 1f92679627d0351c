import { ROOM } from './sandbox.ts';

export const FRAMES = 6;

export const POSE_FILES = {
  'room.json': { ...ROOM, path: { keys: [{ time: 0 }, { time: 1, x: 2.5, y: 1.5, angle: 300, fov: 80 }] } },
  'poses.csv': `x,y,angle\n${Array.from({ length: FRAMES }, (_, i) => `${i + 1.5},1.5,${40 * i}\n`).join('')}`,
};

/** A command for each source of poses, which gives `FRAMES` frames from those files. */
export const POSE_SOURCES = [
  `turntable room.json --frames ${FRAMES}`,
  `turntable room.json --frames ${FRAMES} --around 4.5,3.5`,
  `animate room.json --frames ${FRAMES}`,
  `animate room.json --frames ${FRAMES} --walk-to 7.5,3.5`,
  'animate room.json --poses poses.csv',
  `animate room.json --random ${FRAMES} --seed 3`,
];
