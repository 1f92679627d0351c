// A raycaster as tutorials teach it, with their truncations, and with bugs to plant. It shares no code with gridcast.

const FADES = {
  linear: (distance) => Math.max(0.2, 1 - distance / 14),
  inverse: (distance) => 1 / (1 + 0.15 * distance),
  steps: (distance) => Math.max(0.2, 1 - Math.floor(distance) / 10),
};

/**
 * `level` has `map` (rows of "1" and "0"), `walls` (a bitmap for each way that a face looks), and a `floor` and a
 * `ceiling`, each a colour or a bitmap. `style` holds the choices on which correct casters differ, and `bug` a fault.
 */
export function castTextbook(level, pose, style, bug) {
  const { width, height, plane, focal } = style;
  const data = new Uint8Array(width * height * 4).fill(255);
  const [posX, posY] = bug.corner ? [Math.floor(pose.x), Math.floor(pose.y)] : [pose.x, pose.y];
  const [dirX, dirY] = [Math.cos((pose.angle * Math.PI) / 180), -Math.sin((pose.angle * Math.PI) / 180)];
  const half = height >> 1;

  function put(x, y, source, at, shade) {
    const to = ((bug.upsideDown ? height - 1 - y : y) * width + (bug.mirrored ? width - 1 - x : x)) * 4;
    for (let channel = 0; channel < 3; channel++)
      data[to + (bug.redBlue ? 2 - channel : channel)] = source[at + channel] * shade;
  }
  const fade = (distance) => FADES[style.fade]?.(distance) ?? 1;

  for (let x = 0; x < width; x++) {
    const cameraX = (2 * (x + (style.centred ? 0.5 : 0))) / width - 1;
    const offset = style.equalAngles ? Math.tan(cameraX * Math.atan(plane)) : cameraX * plane;
    // A camera plane that is not square to the view.
    const ahead = 1 + (bug.skew ?? 0) * offset;
    const [rayX, rayY] = [dirX * ahead - dirY * offset, dirY * ahead + dirX * offset];
    const rayLength = Math.hypot(rayX, rayY);
    const [deltaX, deltaY] = [Math.abs(1 / rayX), Math.abs(1 / rayY)];
    let [mapX, mapY] = [Math.floor(posX), Math.floor(posY)];
    let sideX = (rayX < 0 ? posX - mapX : mapX + 1 - posX) * deltaX;
    let sideY = (rayY < 0 ? posY - mapY : mapY + 1 - posY) * deltaY;
    let [byX, depth] = [false, 0];
    do {
      byX = sideX < sideY;
      depth = byX ? sideX : sideY;
      if (byX) [sideX, mapX] = [sideX + deltaX, mapX + (rayX < 0 ? -1 : 1)];
      else [sideY, mapY] = [sideY + deltaY, mapY + (rayY < 0 ? -1 : 1)];
    } while (level.map[mapY][mapX] !== '1');

    const face = byX ? (rayX > 0 ? 'west' : 'east') : rayY > 0 ? 'north' : 'south';
    const texture = level.walls[bug.swapped?.[face] ?? face];
    const along = (bug.slides ? 0 : byX ? posY : posX) + depth * (byX ? rayY : rayX);
    let texX = Math.trunc((along - Math.floor(along)) * texture.width);
    if ((face === 'north' || face === 'east') !== Boolean(bug.mirroredFaces?.includes(face)))
      texX = texture.width - 1 - texX;
    const distance = bug.fisheye ? depth * rayLength : bug.correctsTwice ? depth / rayLength : depth;
    const fullHeight = Math.trunc((focal * (bug.stretch ?? 1)) / Math.max(distance, 1e-4));
    const lineHeight = bug.squeezes ? Math.min(fullHeight, height) : fullHeight;
    const top = style.halvesFirst ? half - (lineHeight >> 1) : (height - lineHeight) >> 1;
    const bottom = style.halvesFirst ? half + (lineHeight >> 1) : top + lineHeight;
    const sideShade = style.faceShades?.[face] ?? style.shades[byX ? 1 : 0];
    const reach = style.fadesRadially ? rayLength : 1;

    for (let y = 0; y < height; y++) {
      if (y >= top && y < bottom) {
        const texY = style.fixedPoint
          ? Math.trunc(((y * 256 - height * 128 + lineHeight * 128) * texture.height) / lineHeight / 256)
          : (style.roundsRows ? Math.round : Math.trunc)((y - top) * (texture.height / lineHeight));
        const row = Math.max(0, Math.min(texY, texture.height - 1));
        put(x, y, texture.data, (row * texture.width + texX) * 4, sideShade * fade(depth * reach));
        continue;
      }
      const flat = y < half ? (bug.ceiling ?? level.ceiling) : (bug.floor ?? level.floor);
      const rowDepth = focal / 2 / Math.max(y < half ? half - y - 1 : y - half, 1);
      const shade = style.fadesFloor ? fade(rowDepth * reach) : 1;
      if (flat.data) {
        const [u, v] = [posX + rowDepth * rayX, posY + rowDepth * rayY].map((at) => at - Math.floor(at));
        put(
          x,
          y,
          flat.data,
          (Math.trunc(v * flat.height) * flat.width + Math.trunc(u * flat.width)) * 4,
          shade,
        );
      } else put(x, y, flat, 0, shade);
    }
  }

  const paint = (x, y, color) => data.set(color, (y * width + x) * 4);
  if (style.minimap) {
    const side = Math.round(height * 0.28);
    for (let y = 0; y < side; y++) {
      for (let x = 0; x < side; x++) {
        const row = level.map[Math.floor((y * level.map.length) / side)];
        paint(
          x + 4,
          y + 4,
          row[Math.floor((x * row.length) / side)] === '1' ? [240, 240, 240] : [20, 20, 60],
        );
      }
    }
  }
  if (style.weapon) {
    for (let y = Math.round(height * 0.68); y < height; y++) {
      const spread = Math.round((y - height * 0.58) * 0.35);
      for (let x = -spread; x < spread; x++)
        paint((width >> 1) + x, y, [70 + (x & 24) * 3, 60 + (y & 16), 50]);
    }
  }
  return { width, height, data };
}
