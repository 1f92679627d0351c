export const xpm = (...strings) =>
  `/* XPM */\nstatic char *art[] = {\n${strings.map((text) => `"${text}"`).join(',\n')}\n};\n`;

/** Two rows of two: orange and see-through, then blue and orange. */
export const PICTURE = [255, 136, 0, 255, 0, 0, 0, 0, 0, 0, 255, 255, 255, 136, 0, 255];

function picture({
  keys = ['a', ' ', '.'],
  colors = ['c #FF8800', 'c None', 'c #0000FF'],
  gap = ' ',
  more = '',
}) {
  const [orange, clear, blue] = keys;
  const definitions = keys.map((key, index) => key + gap + colors[index]);
  return xpm(`2 2 3 ${orange.length}${more}`, ...definitions, orange + clear, blue + orange);
}

export const PLAIN = picture({});

/** Files that all hold `PICTURE`. */
export const FORMS = {
  plain: PLAIN,
  'two characters a pixel': picture({ keys: ['a ', '  ', ' a'] }),
  'three characters a pixel': picture({ keys: ['a c', '   ', 'c #'] }),
  'six characters a pixel': picture({ keys: ['~~~~~}', '~~~~~~', '}~~~~~'] }),
  'keys that look like comments': picture({ keys: ['/*', '*/', '//'] }),
  'keys that make a comment in a row': picture({ keys: ['/', '*', '.'] }),
  'keys that look like keywords': picture({ keys: ['c', 's', 'm'] }),
  'keys that look like C': picture({ keys: ['};', "',", '??'] }),
  'a backslash in a key': picture({ keys: ['\\n', '  ', '\\t'] }),
  tabs: picture({ gap: '\t', colors: ['c\t#FF8800', 'c\tNone', 'c \t#0000FF'] }),
  's None c None': picture({ colors: ['c #FF8800', 's None c None', 's sea c #0000FF'] }),
  'colours for other screens': picture({ colors: ['m white c #FF8800', 'c None m black', 'g gray c blue'] }),
  'no colour for a colour screen': picture({ colors: ['g #FF8800 m white', 'm None', 'g4 blue'] }),
  'three digits': picture({ colors: ['c #f80', 'c none', 'c #00F'] }),
  'eight digits': picture({ colors: ['c #FFFF8800', 'c #00000000', 'c #ff0000ff'] }),
  'nine digits': picture({ colors: ['c #FFF888000', 'c None', 'c #000000fff'] }),
  'twelve digits': picture({ colors: ['c #FFFF88880000', 'c None', 'c #00000000ffff'] }),
  names: picture({ colors: ['c #FF8800', 'c NONE', 'c Blue1'] }),
  'a key defined twice': PLAIN.replace('2 2 3 1",', '2 2 4 1",\n"a c red",'),
  'a hot spot': picture({ more: ' 1 0 ' }),
  extensions: picture({ more: ' XPMEXT' }).replace('\n};', ',\n"XPMEXT title art",\n"XPMENDEXT"\n};'),
  comments: PLAIN.replaceAll('\n"', '\n/* pixels */\n"'),
  'quotes in comments': PLAIN.replaceAll('\n"', '\n/* a "b" */ // 3" wide\n"'),
  CRLF: PLAIN.replaceAll('\n', '\r\n'),
  'one line': PLAIN.replaceAll('\n', ''),
  'no final newline': PLAIN.replace('\n};\n', '};'),
  'a byte order mark': `\ufeff${PLAIN}`,
  'no first comment': PLAIN.replace('/* XPM */\n', ''),
};
