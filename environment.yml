# conda env create -f environment.yml && conda activate riskstats
# make then uses this environment. The versions are those of constraints.txt; pip supplies the rest from there.
name: riskstats
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - jupyterlab=4.6.4
  - pandas=3.0.6
  - numpy=2.5.5
  - matplotlib-base=3.11.2
  - seaborn-base=0.13.2
  - papermill=2.7.0
  - nbval=0.11.0
  - scipy=1.18.1
  - sympy=1.14.0
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[test]
