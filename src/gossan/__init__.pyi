# The public names. This is their only list: `__init__.py` reads it.

from .cluster import on_cluster as on_cluster
from .errors import GossanError as GossanError
from .errors import InputError as InputError
from .errors import RegistryError as RegistryError
from .errors import SettingsError as SettingsError
from .io.holes.reader import read_holes as read_holes
from .io.maps.reader import read_survey as read_survey
from .io.wells.reader import read_wells as read_wells
from .models.geology.model import GeologicalModel as GeologicalModel
from .models.maps.ganomaly import Ganomaly as Ganomaly
from .models.maps.model import Prospectivity as Prospectivity
from .models.mosaic.model import DataMosaic as DataMosaic
from .models.rocks.classifier import RockClassifier as RockClassifier
from .models.rocks.proxies import KrigedProxies as KrigedProxies
from .models.wells.classifier import LogClassifier as LogClassifier
from .models.wells.classifier import RozClassifier as RozClassifier
from .registry.registry import Registry as Registry
from .spatial.estimation.inverse_distance import InverseDistance as InverseDistance
from .spatial.estimation.inverse_distance import NearestNeighbour as NearestNeighbour
from .spatial.estimation.kriging import Kriging as Kriging
from .spatial.estimation.search import Search as Search
from .spatial.estimation.simulation import Simulation as Simulation
from .spatial.holes.database import Holes as Holes
from .spatial.maps.spectra import Butterworth as Butterworth
from .spatial.maps.survey import Survey as Survey
from .spatial.mosaic.hierarchy import Mosaic as Mosaic
from .spatial.mosaic.log_ratios import alr as alr
from .spatial.mosaic.log_ratios import clr as clr
from .spatial.mosaic.log_ratios import ilr as ilr
from .spatial.variograms.directions import Direction as Direction
from .spatial.variograms.experimental import downhole_variogram as downhole_variogram
from .spatial.variograms.experimental import (
    experimental_variogram as experimental_variogram,
)
from .spatial.variograms.experimental import variogram_map as variogram_map
from .spatial.variograms.fitting import fit_variogram as fit_variogram
from .spatial.variograms.model import Structure as Structure
from .spatial.variograms.model import Variogram as Variogram
from .spatial.variograms.template import Template as Template
from .spatial.wells.database import Wells as Wells
from .synthetic.bodies import ore_body as ore_body
from .synthetic.boreholes import Recipe as Recipe
from .synthetic.boreholes import synthetic_wells as synthetic_wells
from .synthetic.deposit import layered_intrusion as layered_intrusion
from .synthetic.roll_front import roll_front as roll_front
from .synthetic.sediments import stream_sediments as stream_sediments
from .synthetic.twins import twins_of as twins_of
from .workflows.jobs import check as check
from .workflows.jobs import compare_models as compare_models
from .workflows.jobs import composite as composite
from .workflows.jobs import demo as demo
from .workflows.jobs import desurvey as desurvey
from .workflows.jobs import geology as geology
from .workflows.jobs import grid as grid
from .workflows.jobs import intercepts as intercepts
from .workflows.jobs import krige as krige
from .workflows.jobs import predict as predict
from .workflows.jobs import prospect as prospect
from .workflows.jobs import pseudolog as pseudolog
from .workflows.jobs import simulate as simulate
from .workflows.jobs import synth_deposit as synth_deposit
from .workflows.jobs import synth_roll_front as synth_roll_front
from .workflows.jobs import synth_sediments as synth_sediments
from .workflows.jobs import synth_wells as synth_wells
from .workflows.jobs import train_lithology as train_lithology
from .workflows.jobs import train_rocks as train_rocks
from .workflows.jobs import train_roz as train_roz
from .workflows.jobs import variogram as variogram
from .workflows.repeat import run as run

__version__: str
