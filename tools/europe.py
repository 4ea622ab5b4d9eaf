"""Draw Diplomacy's map: `python tools/europe.py countries-50m.json`.

The coasts and some borders are Natural Earth's, which is in the public domain. The file is its
TopoJSON form, from the npm package `world-atlas`. The provinces are grown on a grid, and then
traced so that neighbours share their borders point for point.
"""

import json
import sys
from pathlib import Path

import europe_places as places
import numpy as np
import shapely
from PIL import Image, ImageDraw
from scipy import ndimage, spatial

OUT = Path(__file__).parent.parent / "catan_diplo_env/diplomacy/display/europe.json"
WIDTH, HEIGHT = 1056, 768
FINE = 2  # cells to a pixel
EARTH, MIDDLE = 6371, np.radians([14, 52])  # km; where the projection is true
FRAME = np.array([[-2450, 2480], [2650, -1900]])  # km, at the top left and the bottom right
FOCUS, REACH = np.array([-400, -480]), np.array([1600, 1400])  # the crowded west is magnified
SHORE, STROKE = 2, 9  # pixels: by which land is widened, and across a bridge or a strait
SMALLEST_ISLAND = 130  # square pixels
WOBBLE, WAVELENGTH = 2.2, 7  # pixels, of inland borders
TOLERANCE = 1.6
ROOM = 26  # pixels around a unit, which are enough
IMPASSABLE = 1  # water is 0, and the provinces follow


def project(degrees):
    """Return pixels: Lambert's equal-area projection, under a lens."""
    east, north = np.radians(degrees[..., 0]) - MIDDLE[0], np.radians(degrees[..., 1])
    sine, cosine, level = np.sin(MIDDLE[1]), np.cos(MIDDLE[1]), np.cos(north) * np.cos(east)
    scale = EARTH * np.sqrt(2 / (1 + sine * np.sin(north) + cosine * level))
    km = np.stack([np.cos(north) * np.sin(east), cosine * np.sin(north) - sine * level], axis=-1)
    point, (first, last) = (np.arcsinh((p - FOCUS) / REACH) for p in (km * scale[..., None], FRAME))
    return (point - first) / (last - first) * (WIDTH, HEIGHT)


def cells(words):
    """Return the grid's columns and rows at some places."""
    return FINE * project(np.array([word.split(",") for word in words], float))


def lines(table):
    """Return each line of a table of places."""
    return [cells(line.split()) for line in table.strip().splitlines()]


def named(table):
    """Return the same by name."""
    return {name: cells(rest) for name, *rest in map(str.split, table.strip().splitlines())}


def stroked(table, width):
    """Return the cells under some lines."""
    image = Image.new("1", (FINE * WIDTH, FINE * HEIGHT))
    for line in lines(table):
        ImageDraw.Draw(image).line(line.ravel().tolist(), 1, width, "curve")
    return np.array(image)


def at(grid, cell):
    """Return the value in a column and row."""
    return grid[int(cell[1]), int(cell[0])]


def spread(grid, known):
    """Give each cell the value of the nearest known one."""
    nearest = ndimage.distance_transform_edt(~known, return_distances=False, return_indices=True)
    return grid[tuple(nearest)]


def countries(path):
    """Return the countries' names, and a grid of their numbers from 1."""
    topology = json.loads(Path(path).read_bytes())
    scale, shift = (topology["transform"][key] for key in ("scale", "translate"))
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]
    image, names = Image.new("I", (FINE * WIDTH, FINE * HEIGHT)), [None]
    for country in topology["objects"]["countries"]["geometries"]:
        names.append(country["properties"]["name"])
        for outline, *_ in country["arcs"] if "Multi" in country["type"] else [country["arcs"]]:
            ring = np.concatenate([arcs[n] if n >= 0 else arcs[~n][::-1] for n in outline])
            near = (np.abs(ring - np.degrees(MIDDLE)) < (50, 28)).all(axis=1).any()
            if near and names[-1] not in places.LEFT_OUT:
                ImageDraw.Draw(image).polygon(
                    (FINE * project(ring)).ravel().tolist(), len(names) - 1
                )
    return names, np.array(image)


def without_specks(cells_):
    """Return a set of cells without its small pieces."""
    pieces, _ = ndimage.label(cells_)
    return cells_ & (np.bincount(pieces.ravel()) >= SMALLEST_ISLAND * FINE**2)[pieces]


def land_of(country):
    """Return the land, with its coasts smoothed and its straits as the rules have them."""
    land = without_specks(country > 0)
    land = ndimage.distance_transform_edt(~land) <= SHORE * FINE
    land |= stroked(places.BRIDGES, STROKE * FINE)
    land &= ~stroked(places.STRAITS, STROKE * FINE)
    land = ndimage.gaussian_filter(land.astype(float), FINE) > 0.5
    return ~without_specks(~without_specks(land))


def provinces_on(land, country, country_names, numbers):
    """Return a grid of the land provinces."""
    towns, grid = named(places.TOWNS), np.zeros(land.shape, int)
    confined = {name for names in places.COUNTRIES.values() for name in names.split()}
    noise = np.random.default_rng(0).normal(size=(*land.shape, 2))
    noise = ndimage.gaussian_filter(noise, WAVELENGTH * FINE, axes=(0, 1))
    where = np.stack(np.indices(land.shape)[::-1], -1) + noise * WOBBLE * FINE / noise.std()
    country = spread(country, country > 0)
    for number in np.unique(country[land]):
        own = land & (country == number)
        names = places.COUNTRIES.get(country_names[number], "").split() or towns.keys() - confined
        if names == [places.IMPASSABLE]:
            grid[own] = IMPASSABLE
            continue
        owners = np.array([numbers[name] for name in sorted(names) for _ in towns[name]])
        tree = spatial.KDTree(np.concatenate([towns[name] for name in sorted(names)]))
        grid[own] = owners[tree.query(where[own])[1]]
    return _in_one_piece(grid, land, {numbers[name]: own[0] for name, own in towns.items()})


def _in_one_piece(grid, land, capitals):
    """Islands become impassable, and other outlying pieces go to their neighbours."""
    islands, _ = ndimage.label(land)
    inhabited = np.isin(islands, [at(islands, capital) for capital in capitals.values()])
    grid[land & ~inhabited] = IMPASSABLE
    kept = grid == IMPASSABLE
    for number, capital in capitals.items():
        pieces, _ = ndimage.label(grid == number)
        kept |= (pieces == at(pieces, capital)) & (pieces > 0)
    return spread(grid, kept) * land


def seas_around(land, numbers):
    """Return a grid of the seas."""
    borders = stroked(places.SEA_LINES, 2)
    pieces, _ = ndimage.label(~land & ~borders)
    grid = np.zeros(land.shape, int)
    for name, (point,) in named(places.SEAS).items():
        grid[pieces == at(pieces, point)] = numbers[name]
    return spread(grid, pieces > 0) * ~land


def traced(grid):
    """Return each piece of the grid with its number, as polygons that fit together."""
    numbers, polygons = [], []
    for number in np.unique(grid):
        steps = np.diff((grid == number).astype(int), axis=1, prepend=0, append=0)
        (rows, starts), (_, stops) = np.nonzero(steps > 0), np.nonzero(steps < 0)
        pieces = shapely.get_parts(shapely.union_all(shapely.box(starts, rows, stops, rows + 1)))
        numbers += [number] * len(pieces)
        polygons += list(shapely.segmentize(pieces, 1))
    simple = shapely.coverage_simplify(polygons, TOLERANCE * FINE, simplify_boundary=False)
    frame = shapely.box(0, 0, *grid.shape[::-1]).exterior
    return [(n, _outline(polygon, frame)) for n, polygon in zip(numbers, simple, strict=True)]


def _outline(polygon, frame):
    """Along the frame only the ends of each side are kept."""
    points = shapely.get_coordinates(polygon.exterior)[:-1]
    framed = shapely.intersects_xy(frame, points)
    straight = (np.roll(points, 1, axis=0) == np.roll(points, -1, axis=0)).any(axis=1)
    inner = framed & np.roll(framed, 1) & np.roll(framed, -1) & straight
    return (points[~inner] / FINE).ravel().tolist()


def stand(own, capital):
    """Return the place nearest to a capital that has room, or else the most room."""
    room = np.minimum(ndimage.distance_transform_edt(np.pad(own, 1))[1:-1, 1:-1], ROOM * FINE)
    roomy = np.argwhere(room >= room.max() - 1)[:, ::-1]
    return (roomy[np.linalg.norm(roomy - capital, axis=1).argmin()] // FINE).tolist()


def main(path):
    """Write the map."""
    capitals = {name: own[0] for name, own in named(places.TOWNS + places.SEAS.lstrip()).items()}
    numbers = {name: number for number, name in enumerate(capitals, IMPASSABLE + 1)}
    country_names, country = countries(path)
    land = land_of(country)
    grid = provinces_on(land, country, country_names, numbers) + seas_around(land, numbers)
    pieces = traced(grid)
    outlines = {
        name: max((outline for n, outline in pieces if n == number), key=len)
        for name, number in numbers.items()
    }
    stands = {name: stand(grid == numbers[name], capital) for name, capital in capitals.items()}
    for name, (cell,) in named(places.COASTS).items():
        stands[name] = (cell // FINE).astype(int).tolist()
    impassable = [outline for n, outline in pieces if n == IMPASSABLE and len(outline) > 12]
    drawn = {"size": [WIDTH, HEIGHT], "stands": stands, "outlines": outlines}
    text = json.dumps(drawn | {"impassable": impassable}, separators=(",", ":"))
    OUT.write_text(text.replace(".0", "").replace('],"', '],\n"') + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
