map: { maze: { width: 5, height: 5 } }
floor: photo.jpg
