# conda env create -f environment.yml && conda activate riskstats
# make then uses this environment. The versions are those of constraints.txt.
name: riskstats
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - jupyterlab=4.6.4
  - pandas=3.0.6
  - numpy=2.5.5
  - matplotlib-base=3.11.2
  - seaborn-base=0.13.2
  - papermill=2.7.0
  - nbval=0.11.0
  - scipy=1.18.1
  - sympy=1.14.0
  - ipykernel=7.4.0
  - pillow=12.3.0
  - pip
  - pip:
      - ziamath==0.13
      - filelock==4.7.0
      - lazy-loader==0.6
      - math-core==0.9.0
      - markdown-it-py==4.4.0
      - mdit-py-plugins==0.8.0
      - nh3==0.3.8
      - ruff==0.17.8
      - mypy==2.5.0
      - pytest==9.2.0
      - pytest-xdist==3.9.0
      - hypothesis==6.177.3
      - icepool==2.2.2
      - playwright==1.64.1
      - --editable .[test]
