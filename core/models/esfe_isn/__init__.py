"""The text paper: "Feature semantic alignment and information supplement for Text-based person search". Equation
numbers in this package are that paper's.
"""
