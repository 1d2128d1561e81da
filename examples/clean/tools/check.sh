#!/bin/sh
python -m compileall -q src
