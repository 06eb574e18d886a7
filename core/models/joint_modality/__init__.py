"""The infrared paper: "Cross-Modality Person Re-Identification Method with Joint-Modality Generation and Feature
Enhancement". Equation numbers in this package are that paper's.
"""
