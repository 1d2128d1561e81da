#!/bin/sh
# DEPRECATED: use tools/check.sh
python -m py_compile src/shop/orders.py
