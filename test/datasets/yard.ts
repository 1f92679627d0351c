/** Two doors of one texture, of which one slides; two urns, of which one moves; and a sky. */
export const YARD = {
  map: ['#########', '#....#..#', '#....D..#', '#....E..#', '#....#..#', '#########'],
  tiles: {
    '#': { wall: 'bricks' },
    D: {
      panel: {
        texture: 'door',
        along: 'y',
        open: [
          { time: 0, open: 0 },
          { time: 0.2, open: 0.8 },
        ],
      },
    },
    E: { panel: { texture: 'door', along: 'y' } },
  },
  sprites: [
    { texture: 'urn', x: 3.5, y: 3.3, height: 0.8 },
    {
      texture: { pattern: 'urn', colors: ['green'] },
      keys: [
        { time: 0, x: 4.3, y: 3.7 },
        { time: 0.2, x: 4, y: 4.3 },
      ],
    },
  ],
  floor: 'stone',
  sky: 'day',
  player: { x: 1.5, y: 3.1 },
  camera: { width: 48, height: 30 },
  path: { keys: [{ time: 0 }, { time: 0.2, x: 1.9, y: 2.8, angle: -9, pitch: 3, fov: 66 }] },
};
